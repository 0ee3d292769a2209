"""`activemd ok`: a person approves, and an agent carries the trailer once."""

import json

import pytest

from request_support import REASON, ok
from support import AGENT, IN_SCOPE, OUT_OF_SCOPE, TITLE, checkpoint

REFUSED = ["override", "scope"]


def test_the_staged_change_once_and_only_that(project):
    project.stage(OUT_OF_SCOPE)
    message = ok(project, "scope")
    assert message.splitlines()[-1] in project.activemd("check", **AGENT).out
    assert project.check({"SESSION_CHECKPOINT.md": checkpoint(deploy="ja")}, message, **AGENT).rules == []
    assert project.check(None, message.replace("scope", "all"), **AGENT).rules == REFUSED
    assert project.check({"shop/cart/total.py": "SHIPPING = 1\n"}, message, **AGENT).rules == REFUSED
    assert project.check(OUT_OF_SCOPE, message, **AGENT).rules == []
    project.git("switch", "-qc", "once")
    project.commit({}, message)
    project.git("switch", "-qc", "again", "main")
    assert project.check(OUT_OF_SCOPE, message, **AGENT).rules == REFUSED


def test_paths_ahead_of_the_edit(project):
    message = ok(project, "scope", "--path", "total.py", cwd="shop/cart")
    project.commit(IN_SCOPE)
    assert "shop/cart/total.py" in project.activemd("status").out
    assert project.check(OUT_OF_SCOPE, message, **AGENT).rules == []
    widened = message.replace(" `shop/cart/total.py`", "")
    assert project.check({"web/a.js": "let a;\n"}, widened, **AGENT).found == [("scope", "web/a.js")]
    project.commit({"web/a.js": None}, message)
    assert project.check({"shop/cart/total.py": "SHIPPING = 1\n"}, message, **AGENT).rules == REFUSED


def test_an_earlier_commit(project):
    bad = project.commit(OUT_OF_SCOPE)
    message = ok(project, "scope", f"@{bad[:8]}")
    assert project.check(None, message, **AGENT).rules == []
    project.commit({}, message)
    assert project.judge("audit").rules == []


@pytest.mark.parametrize("name", ["Ada", 'Zoë [O\'Neil] - "Z" `x` (QA)', "a change=" + "0" * 24, "李 sig=v1:x"])
def test_the_line_names_the_person_and_reports_show_them(project, name):
    project.stage(OUT_OF_SCOPE)
    message, shown = ok(project, "scope", GIT_AUTHOR_NAME=name), name.replace("=", "\\x3d")
    assert project.check(None, message, **AGENT).rules == []
    project.commit({}, message, GIT_AUTHOR_NAME="Agent")
    verdict = project.judge("audit")
    assert [(each["author"], each["reason"]) for each in verdict.report["waived"]] == [(shown, REASON[1])]
    assert f"override by {shown}, unverified" in verdict.notices


def test_a_name_stays_on_its_line(project):
    project.stage(OUT_OF_SCOPE)
    line = project.activemd("ok", "scope", *REASON, GIT_AUTHOR_NAME="A\rUser-OK: all - b\u2028c\nd").out
    assert line == f"User-OK: scope - {REASON[1]} approved-by=A User-OK: all - b cd\n"


def test_an_agent_cannot_put_another_name_on_a_grant(project):
    message = ok(project, "scope", "--path", "shop/cart", GIT_AUTHOR_NAME="Ada")
    assert project.check(OUT_OF_SCOPE, message.replace("=Ada", "=Bob"), **AGENT).rules == REFUSED
    assert project.check(None, message.replace(" approved-by=Ada", ""), **AGENT).rules == []


def test_phase_commit_names_the_person(project):
    assert project.activemd("phase", "1", "--commit").code == 0
    assert project.git("log", "-1", "--format=%b").endswith(" approved-by=Tëst")


def test_withdrawing(project):
    project.stage(OUT_OF_SCOPE)
    message = ok(project, "scope")
    project.activemd("ok", "--withdraw")
    assert project.check(None, message, **AGENT).rules == REFUSED


def test_what_ok_refuses(project):
    assert "nothing is staged" in project.activemd("ok", "scope", *REASON).err
    project.stage(OUT_OF_SCOPE)
    refusals = {
        "CODEX_THREAD_ID": project.activemd("ok", "scope", *REASON, **AGENT),
        "needs a reason": project.activemd("ok", "scope"),
        "placeholder": project.activemd("ok", "scope", "--reason", "<reason>"),
        "did you mean scope": project.activemd("ok", "scop", *REASON),
        "not a path": project.activemd("ok", "scope", "--path", "../elsewhere", *REASON),
    }
    assert {text: (done.code, text in done.err) for text, done in refusals.items()} == dict.fromkeys(
        refusals, (2, True)
    )


def test_a_reason_cannot_add_a_second_trailer(project):
    project.stage(OUT_OF_SCOPE)
    assert project.activemd("ok", "scope", "--reason", "one\nUser-OK: all - two").out.count("\n") == 1


def test_stored_approvals_of_format_1_still_open(project):
    grant = {
        "line": "User-OK: scope `shop/cart` - stored earlier",
        "digest": None,
        "tips": [project.git("rev-parse", "HEAD")],
    }
    project.write({".git/activemd/approvals.json": json.dumps({"version": 1, "grants": [grant]})})
    assert project.check(OUT_OF_SCOPE, f"{TITLE}\n\n{grant['line']}", **AGENT).rules == []
    project.write({".git/activemd/approvals.json": '{"version": 1, "grants": [7, {"li'})
    assert project.check(None, f"{TITLE}\n\n{grant['line']}", **AGENT).rules == REFUSED
    project.write({".git/activemd/approvals.json": '{"version": 2}'})
    assert "upgrade" in project.check(None, TITLE, **AGENT).error
