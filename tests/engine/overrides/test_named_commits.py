"""An `@commit` OK finds its commit after a rebase, and no other commit."""

import re

import pytest

from activemd.repo import change_names, history
from activemd.repo.git import Git

from support import AGENT, CART, IN_SCOPE, OUT_OF_SCOPE, TITLE, Project, approved, checkpoint

PATH = "shop/cart/lines.py"


def lines(**edits):
    return {PATH: "".join(f"{edits.get(name, name)}\n" for name in "abcdefgh")}


@pytest.fixture
def work(blank):
    blank.start(lines()).git("switch", "-qc", "work")
    return blank


def ok(project, commit, rule="scope"):
    return f"{TITLE}\n\n" + project.activemd("ok", rule, f"@{commit}", "--reason", "agreed on Monday").out


def rebase(project, files=IN_SCOPE):
    project.git("switch", "-q", "main")
    project.commit(files, approved("all"))
    project.git("rebase", "-q", "main", "work")


def fresh_audit(project):
    clone = Project(project.path.parent / "clone")
    clone.git("clone", "-q", "--no-local", project.path, ".")
    return clone.judge("audit", "origin/main..HEAD")


def test_a_rebase_onto_other_edits_of_the_file_and_a_new_message(work):
    work.commit(lines(d="D"))
    message = ok(work, "HEAD")
    work.git("commit", "-q", "--amend", "-m", "fix(cart): reworded")
    rebase(work, lines(b="two\nlines", f="F"))
    assert work.check(None, message, **AGENT).rules == []
    work.commit({}, message)
    assert work.judge("audit").rules == fresh_audit(work).rules == []


def test_a_line_with_only_an_id_works_while_git_has_the_commit(work):
    work.commit({}, approved(f"scope @{work.commit(OUT_OF_SCOPE)[:7]}"))
    rebase(work)
    assert work.judge("audit").rules == []
    verdict = fresh_audit(work)
    assert (verdict.rules, "cannot find" in verdict.notices) == (["scope"], True)


def test_a_lost_commit_fails_no_commit_unless_an_agent_wrote_the_line(work):
    message = approved("scope @1234567")
    assert (work.check(IN_SCOPE, message).rules, work.check(None, message, **AGENT).rules) == ([], ["override"])


@pytest.mark.parametrize("other", [lines(d="d\n  new"), lines(e="e\nnew"), lines(d="d\nnew") | OUT_OF_SCOPE])
def test_another_change_is_not_approved(work, other):
    message = ok(work, work.commit(lines(d="d\nnew")))
    work.git("reset", "-q", "--hard", "main")
    work.commit(other)
    work.commit({}, message)
    assert set(work.judge("audit").rules) == {"override", "scope"}
    assert set(fresh_audit(work).rules) == {"scope"}


def test_the_same_change_made_afterwards_is_not_approved(work):
    work.commit(
        {},
        ok(
            work,
            work.commit(OUT_OF_SCOPE),
        ),
    )
    work.commit(CART, approved("scope"))
    work.commit(OUT_OF_SCOPE)
    rebase(work)
    waived = [each["commit"] for each in fresh_audit(work).report["waived"]]
    assert waived == work.git("rev-parse", "HEAD~3", "HEAD~1").split()


def test_each_line_approves_one_of_the_commits_with_the_same_content(work):
    first, second, _, _ = [work.commit({}, title) for title in ("again", "again", "again", "other")]
    work.commit({}, ok(work, first, "title"))
    work.commit({}, ok(work, second, "title"))
    rebase(work)
    assert fresh_audit(work).rules == ["title", "title"]


def test_the_approved_commit_may_have_landed_already(work):
    message = ok(work, work.commit(OUT_OF_SCOPE))
    rebase(work)
    work.commit({}, message)
    assert work.judge("audit", "HEAD").rules == []


def test_a_merge_is_named_by_its_id_alone(work):
    work.commit(IN_SCOPE)
    work.git("switch", "-qc", "other", "main")
    work.git("merge", "-q", "--no-ff", "--no-commit", "work")
    message = ok(work, work.commit(OUT_OF_SCOPE))
    work.commit({}, message)
    assert ("change=" in message, work.judge("audit").rules) == (False, [])


def test_an_agent_cannot_point_a_grant_at_another_change(work):
    message = ok(work, work.commit(OUT_OF_SCOPE))
    work.git("reset", "-q", "--hard", "main")
    work.commit(lines(a="A"))
    (other,) = re.findall(r"change=\w+", work.activemd("audit").out)
    assert work.check(None, re.sub(r"change=\w+", other, message), **AGENT).rules == ["override"]


def test_names_never_change_and_depend_on_no_setting(work):
    work.commit({"empty-line.txt": "a\n\nb\n", "link": "x\n", "old": "1\n2\n3\n4\n"})
    work.write({"link": None})
    (work.path / "link").symlink_to("old")
    files = {"empty-line.txt": "A\n\nb\n", "old": None, "neu ä": "1\n2\n3\n4\n5", "logo": b"\0\1"}
    work.commit(files | {"SESSION_CHECKPOINT.md": checkpoint(deploy=work.path)})
    with Git(work.path) as git:
        head = history.head(git)
        plain = change_names.names(git, [head])
        work.write({".gitattributes": "* -diff\n"})
        for setting in ("diff.suppressBlankEmpty", "diff.noprefix", "core.quotePath"):
            work.git("config", setting, str(setting.startswith("diff")))
        assert plain == change_names.names(git, [head]) == {head.id: "809de04f3c90e1ffa60d4b71"}
