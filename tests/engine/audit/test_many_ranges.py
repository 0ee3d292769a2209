"""Tags along one line share a walk, and each gets the verdict that it gets alone."""

from support import CART, IN_SCOPE, OUT_OF_SCOPE, approved


def push(project, tips, **env):
    lines = [f"refs/tags/{tip[:7]} {tip} refs/tags/{tip[:7]} {'0' * 40}\n" for tip in tips]
    return project.judge("pre-push", stdin="".join(lines), **env)


def test_each_tag_is_judged_as_it_is_alone(project, tmp_path):
    project.git("remote", "add", "origin", tmp_path / "none")
    project.git("update-ref", "refs/remotes/origin/main", "HEAD")
    clean, broken, undone = project.commit(IN_SCOPE), project.commit(OUT_OF_SCOPE), project.commit(CART)
    refused = project.commit({"db/001.sql": "select 2;\n"})
    allowed = project.commit({}, approved(f"frozen @{refused}"))
    trace = tmp_path / "trace"

    passing = push(project, [undone, allowed, clean], GIT_TRACE=str(trace))
    assert passing.found == []
    assert sum("diff-tree --stdin" in line and " -p " in line for line in trace.read_text().splitlines()) == 1
    assert all(f"judged {n} commit" in passing.notices for n in (1, 3, 5))

    together = push(project, [clean, broken, undone, refused, allowed])
    assert together.found == [("frozen", "db/001.sql"), ("scope", "shop/cart/total.py")]
    assert together.report["findings"] == [
        f for tip in (broken, refused) for f in push(project, [tip]).report["findings"]
    ]
