"""This checkout's manifest, through the real pre-commit framework."""

import re
import shutil

import pytest

from activemd.repo import stages

from support import IN_SCOPE, OUT_OF_SCOPE, ROOT, TITLE, Project, approved

pytestmark = pytest.mark.xdist_group("one hook environment")
BOTH = ("pre-commit", "commit-msg")
MARKED = {"tests/a.py": "# TODO: a\n"}


@pytest.fixture
def wire(blank, tmp_path_factory, monkeypatch):
    """pre-commit builds our environment once, from a commit of the files as they are now."""
    home = tmp_path_factory.getbasetemp()
    source = Project(home / "activemd")
    if not (source.path / ".git").exists():
        for name in ("agents", "checks", "cli", "compat", "engine", "policy", "repo"):
            shutil.copytree(ROOT / name, source.path / name, ignore=shutil.ignore_patterns("__pycache__"))
        # pre-commit fetches hooks into a SHA-1 repository, whatever kind the project is.
        source.init("--object-format=sha1").commit(
            {name: (ROOT / name).read_bytes() for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml")}
        )
    monkeypatch.setenv("PRE_COMMIT_HOME", str(home / "pre-commit"))

    def install(*ids, types=BOTH, top="", options=""):
        hooks = "".join(f"  - id: {name}\n{options}" for name in ids or ["activemd"])
        config = f"{top}repos:\n- repo: {source.path}\n  rev: '{source.git('rev-parse', 'HEAD')}'\n  hooks:\n{hooks}"
        blank.start({".pre-commit-config.yaml": config})
        done = blank.run("pre-commit", "install", "--install-hooks", *(f"-t{kind}" for kind in types))
        assert done.code == 0, done.text
        return blank

    return install


def refusal(project, *args, **env):
    done = project.run("git", "commit", *args, **env)
    assert done.code, done.text
    return done.text


def reuse(project, advice, reason="needed for the fix"):
    (command,) = re.findall(r"(?m)^  (git commit -F .*)", advice)
    assert project.run("bash", "-c", command.replace("<reason>", reason)).code == 0


@pytest.mark.parametrize("top", ["", "files: ^shop/\ndefault_stages: [pre-commit]\n"])
def test_a_pass_a_refusal_and_the_command_that_it_prints(wire, top):
    project = wire(top=top)
    project.write(IN_SCOPE)
    assert "does not fit" in refusal(project, "-am", "oops")
    project.git("commit", "-am", TITLE)
    project.write(OUT_OF_SCOPE)
    advice = refusal(project, "-am", TITLE)
    assert advice.count("scope: 1 file") == 1
    reuse(project, advice)
    assert project.git("log", "-1", "--format=%B") == f"{TITLE}\n\nUser-OK: scope - needed for the fix"


def test_a_commit_of_named_paths_written_in_an_editor(wire):
    project = wire()
    project.stage({"db/002.sql": "select 2;\n"})
    project.write({"shop/cart/total.py": None})
    advice = refusal(project, "-v", "-e", "-m", TITLE, "shop/cart/total.py", GIT_EDITOR="true")
    assert "db/002.sql" not in advice
    reuse(project, advice)
    assert project.git("show", "--name-only", "--format=%B").split("\n\n") == [
        TITLE,
        "User-OK: scope - needed for the fix",
        "\nshop/cart/total.py",
    ]


@pytest.mark.parametrize(
    "setup",
    [
        {"types": ["pre-commit"]},
        {"options": "    stages: [pre-commit]\n"},
        {"options": '    "st\\x61ges": [pre-commit]\n'},
        {"options": "    always_run: false\n    files: .\n"},
    ],
)
def test_without_a_sure_second_stage_the_first_one_judges(wire, setup):
    project = wire(**setup)
    project.write(OUT_OF_SCOPE)
    advice = refusal(project, "-am", approved("scope"))
    assert "shop/cart/total.py" in advice
    assert "commit-msg" in advice


def test_a_second_stage_that_git_would_not_run(wire):
    project = wire()
    (project.path / ".git/hooks/commit-msg").chmod(0o644)
    project.write(OUT_OF_SCOPE)
    assert "shop/cart/total.py" in refusal(project, "-am", TITLE)


def test_where_the_stage_cannot_be_seen_a_filter_ends_the_deferral(wire, monkeypatch):
    monkeypatch.chdir(wire(top="exclude: ^\\.\n").path)
    assert stages.why_not_at_commit_msg("activemd", ["--hook-type=pre-commit"]) is None
    assert "filter" in stages.why_not_at_commit_msg("activemd", [])


def test_single_rule_hooks_and_a_merge(wire):
    project = wire("activemd-todo", "activemd-title", "activemd-shim", "activemd-layout", "activemd-checkpoint")
    project.git("switch", "-qc", "other")
    project.stage(OUT_OF_SCOPE | MARKED)
    assert re.findall(r"(?m)^(\w+): ", refusal(project, "-m", "oops")) == ["todo", "title"]
    project.commit({})
    project.git("switch", "-q", "main")
    project.git("merge", "--no-ff", "--no-edit", "other")


def test_the_scan_hook_allows_no_old_debt(wire):
    project = wire("activemd-scan")
    project.commit(MARKED)
    project.write(IN_SCOPE)
    assert "tests/a.py:1" in refusal(project, "-am", TITLE)


def test_run_judges_uncommitted_changes_and_commits(wire):
    project = wire()
    good = project.commit(IN_SCOPE)
    assert "judged 1 commit" in project.run("pre-commit", "run", "--all-files").out
    project.write(OUT_OF_SCOPE)
    assert project.run("pre-commit", "run", "--all-files").code == 1
    project.commit({})
    project.commit({"NEWS.md": "x\n"})
    ranges = [("--all-files",), ("--from-ref", good, "--to-ref", "HEAD"), ("--from-ref", "HEAD~1", "--to-ref", "HEAD")]
    assert [project.run("pre-commit", "run", *options).code for options in ranges] == [1, 1, 0]


def test_pre_push(wire, tmp_path):
    project = wire(types=["pre-push"])
    project.git("remote", "add", "origin", Project(tmp_path / "server.git").init("--bare").path)
    project.commit(OUT_OF_SCOPE)
    assert "shop/cart/total.py" in project.run("git", "push", "origin", "main").text
    project.git("push", "origin", "main~1:refs/heads/main")
    assert [project.run("git", "push", "origin", ref).code for ref in ("main", "main:refs/heads/new")] == [1, 1]
    project.git("revert", "--no-edit", "HEAD")
    project.git("push", "origin", "main")
