"""`Override: signed`, with real ssh-keygen and a real ssh-agent."""

import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from activemd.engine.overrides.trailers import files_of
from activemd.policy.change import FileChange
from activemd.policy.ok import Ok, read_ok, signed_statement
from activemd.policy.tree import Entry
from activemd.repo.git import Git

from request_support import ok as sign
from support import AGENT, CART, IN_SCOPE, OUT_OF_SCOPE, TITLE, Project, approved, with_settings

pytestmark = pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="needs the OpenSSH client")
REFUSED = ["override", "scope"]


def contract(*keys):
    listed = ", ".join(f"`{key.with_suffix('.pub').read_text().strip()}`" for key in keys)
    return with_settings("Override: signed", f"Approvers: {listed}")


@pytest.fixture
def keys(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("owner", "stranger"):
        subprocess.run(["ssh-keygen", "-qt", "ed25519", "-N", "", "-C", name, "-f", tmp_path / name], check=True)
    return tmp_path / "owner", tmp_path / "stranger"


@pytest.fixture
def signed(blank, keys):
    project = blank.start({"ACTIVE.md": contract(keys[0])})
    project.stage(OUT_OF_SCOPE)
    return project


def test_a_signature_holds_in_an_agents_shell_and_after_a_clean_rebase(signed, keys):
    signed.git("switch", "-qc", "work")
    message = sign(signed, "scope", "--key", keys[0])
    assert signed.check(None, message, **AGENT).rules == []
    signed.commit({}, message)
    assert signed.check(None, message).rules == [], "an amend that only rewords"
    signed.git("switch", "-q", "main")
    signed.commit(IN_SCOPE)
    signed.git("rebase", "-q", "main", "work")
    verdict = signed.judge("audit")
    assert (verdict.rules, [waived["verified"] for waived in verdict.report["waived"]]) == ([], [True])
    assert "verified as signed by owner" in verdict.notices


def test_a_signature_is_worthless_on_anything_else(signed, keys):
    message = sign(signed, "scope", "--key", keys[0])
    for forged in (
        approved("scope"),
        message.replace("scope", "all"),
        message.replace("Versand", "Alles"),
        message[:-9],
    ):
        assert signed.check(None, forged).rules == REFUSED
    assert signed.check({"tests/a.py": "A = 1\n"}, message).rules == REFUSED
    assert signed.check({"tests/a.py": None, "shop/cart/total.py": "SHIPPING = 1\n"}, message).rules == REFUSED
    signed.commit(OUT_OF_SCOPE, message)
    signed.commit({"web/a.js": "let a;\n"}, message)
    assert signed.judge("audit").found == [("override", None), ("scope", "web/a.js")]


def undo_and_land(signed, key):
    """Commit a signed change on main, and its signed undoing. Returns the first message."""
    message = sign(signed, "scope", "--key", key)
    signed.commit({}, message)
    signed.stage(CART)
    signed.commit({}, sign(signed, "scope", "--key", key))
    signed.commit(IN_SCOPE)
    signed.git("switch", "-qc", "work")
    return message


def test_a_landed_signature_is_spent_however_it_is_spelt(signed, keys):
    message = undo_and_land(signed, keys[0])
    with Git(signed.path) as git:
        statement = signed_statement(read_ok(message.partition("User-OK:")[2].strip()), files_of(git, "HEAD~2"))
    blob = message.partition("sig=v1:")[2].strip()
    signed.write({"../statement": statement})
    signed.run("ssh-keygen", "-Y", "sign", "-n", "activemd-ok", "-O", "hashalg=sha256", "-f", keys[0], "../statement")
    other = "".join(signed.read("../statement.sig").split("\n")[1:-2])
    respelt = message.replace("User-OK: scope - Versand ", "user-ok:  SCOPE,scope:Versand\n  ")
    assert other != blob
    for replay in (message, respelt, message.replace(blob, other)):
        verdict = signed.check(OUT_OF_SCOPE, replay)
        assert (verdict.rules, "is spent" in verdict.report["findings"][-1]["message"]) == (REFUSED, True)
    bad = signed.commit({})
    signed.commit({}, message.replace("scope -", f"scope @{bad[:7]} -"))
    verdict = signed.judge("audit")
    assert (verdict.rules, "is spent" in verdict.notices) == (["scope"], True)


def test_approving_the_same_again_gives_a_fresh_line(signed, keys):
    undo_and_land(signed, keys[0])
    signed.stage(OUT_OF_SCOPE)
    signed.commit({}, sign(signed, "scope", "--key", keys[0]))
    assert signed.judge("audit").rules == []


def test_a_squash_spends_the_signatures_in_its_message(signed, keys):
    message = sign(signed, "scope", "--key", keys[0])
    signed.commit(CART, f"{TITLE}\n\n* {message}".replace("User-OK", "    User-OK"))
    assert signed.check(OUT_OF_SCOPE, message).rules == REFUSED


def test_a_commit_does_not_spend_its_own_signature(signed, keys):
    signed.commit({}, sign(signed, "scope", "--key", keys[0]))
    assert signed.check(CART).rules == ["scope"], "it was no violation, so undoing it is not free"


def test_rewording_on_a_default_branch_without_a_remote(signed, keys):
    for args in (["scope"], ["scope", "@HEAD"]):
        message = sign(signed, *args, "--key", keys[0])
        signed.commit({}, message)
        assert signed.check(None, message.replace(TITLE, "fix(cart): reworded")).rules == []


def test_a_spent_signature_that_is_not_needed_is_a_notice(signed, keys):
    signed.git("reset", "-q", "--hard")
    signed.stage(IN_SCOPE)
    message = sign(signed, "scope", "--key", keys[0])
    signed.commit({}, message)
    signed.git("switch", "-qc", "old", "HEAD~1")
    signed.commit(IN_SCOPE, message, GIT_COMMITTER_NAME="Another")
    verdict = signed.judge("audit", "main..old")
    assert (verdict.rules, "is spent" in verdict.notices) == ([], True)


def test_a_shallow_clone_cannot_tell_what_is_spent(signed, keys, tmp_path):
    message = undo_and_land(signed, keys[0])
    signed.git("clone", "-q", "--depth=1", "-b", "main", signed.path.as_uri(), tmp_path / "clone")
    clone = Project(tmp_path / "clone")
    assert clone.check(OUT_OF_SCOPE, message).found == []
    clone.commit({}, message)
    assert "--unshallow" in clone.judge("audit").error


def test_the_signer_is_shown_and_the_written_name_is_signed(signed, keys):
    message = sign(signed, "scope", "--key", keys[0], GIT_AUTHOR_NAME="Ada")
    assert [each["author"] for each in signed.check(None, message).report["waived"]] == ["owner"]
    assert signed.check(None, message.replace("=Ada", "=Bob")).rules == REFUSED


def test_a_signed_later_ok_survives_a_rebase(signed, keys):
    signed.git("switch", "-qc", "work")
    signed.commit({}, sign(signed, "scope", f"@{signed.commit({})}", "--key", keys[0]))
    signed.git("switch", "-q", "main")
    signed.commit(IN_SCOPE)
    signed.git("rebase", "-q", "main", "work")
    assert signed.judge("audit").rules == []


def test_an_unknown_key_and_a_key_that_the_same_commit_adds(signed, keys, tmp_path):
    assert "not the key of an approver" in signed.activemd("ok", "scope", "--reason", "mine", "--key", keys[1]).err
    signed.stage({"ACTIVE.md": contract(*keys)})
    (tmp_path / "own.md").write_text(contract(keys[1]))
    message = sign(signed, "all", "--key", keys[1], "--contract", tmp_path / "own.md")
    assert signed.check(None, message).rules == ["contract", *REFUSED]


def test_signing_an_earlier_commit_also_settles_its_typed_ok(signed, keys):
    bad = signed.commit({}, approved("scope"))
    signed.commit({}, sign(signed, "scope", "--commit", bad, "--key", keys[0]))
    assert signed.judge("audit").rules == []


def test_finding_the_key(signed, keys, tmp_path):
    assert "--key" in signed.activemd("ok", "scope", "--reason", "no key at hand").err
    signed.git("config", "user.signingKey", "~/owner.pub")
    assert signed.check(None, sign(signed, "scope")).rules == []
    signed.git("config", "--unset", "user.signingKey")
    shutil.copytree(tmp_path, tmp_path / ".ssh", ignore=shutil.ignore_patterns("project", ".ssh"))
    assert signed.check(None, sign(signed, "scope")).rules == []


def test_a_key_that_only_ssh_agent_holds(signed, keys):
    with tempfile.TemporaryDirectory() as folder:
        socket = Path(folder, "agent")
        with subprocess.Popen(["ssh-agent", "-D", "-a", socket], stdout=subprocess.DEVNULL) as agent:
            try:
                while not socket.exists() and agent.poll() is None:
                    time.sleep(0.01)
                assert signed.run("ssh-add", keys[0], SSH_AUTH_SOCK=str(socket)).code == 0
                keys[0].unlink()
                message = sign(signed, "scope", SSH_AUTH_SOCK=str(socket))
            finally:
                agent.terminate()
    assert signed.check(None, message).rules == []


def test_without_ssh_keygen_nothing_is_judged(signed, keys, tmp_path):
    message = sign(signed, "scope", "--key", keys[0])
    (tmp_path / "bin").mkdir()
    os.symlink(shutil.which("git"), tmp_path / "bin/git")
    assert "OpenSSH" in signed.check(None, message, PATH=str(tmp_path / "bin")).error


def test_bots_are_not_exempt(signed):
    assert signed.check(GIT_AUTHOR_NAME="dependabot[bot]").rules == ["scope"]


def test_phase_commit_signs(signed, keys):
    assert signed.activemd("phase", "1", "--commit", "--key", keys[0]).code == 0
    assert [waived["verified"] for waived in signed.judge("audit").report["waived"]] == [True]


def test_the_signed_statement_of_format_1_never_changes():
    files = [
        FileChange("größe.py", Entry("100644", "aa"), Entry("100755", "bb"), None),
        FileChange("a", None, Entry("100644", "cc"), None),
    ]
    assert signed_statement(Ok(("size", "scope"), "weil", ("a",)), files) == (
        b'["activemd-ok", 1, ["scope", "size"], ["a"], "weil", '
        b'"81d93616f6b96aa15db272ba327631087b865e828b0fdf0884ee0033296f350f"]'
    )
