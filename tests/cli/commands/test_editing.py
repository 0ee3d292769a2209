"""`phase`, `checkpoint` and `log`."""

from support import AGENT, CONTRACT, IN_SCOPE, OUT_OF_SCOPE, checkpoint, with_settings

AT_ONE = CONTRACT.replace("Current phase: 2", "Current phase: 1")


def test_phase_keeps_the_files_form(blank):
    def saved(text):
        return text.replace("\n", "\r\n").encode("utf-16")

    project = blank.start({"ACTIVE.md": saved(CONTRACT)})
    (project.path / "ACTIVE.md").chmod(0o600)
    assert project.activemd("phase", "1", cwd="shop").code == 0
    assert (project.path / "ACTIVE.md").read_bytes() == saved(AT_ONE)
    assert (project.path / "ACTIVE.md").stat().st_mode & 0o777 == 0o600
    assert project.activemd("phase", "7").code == 2
    assert (project.path / "ACTIVE.md").read_bytes() == saved(AT_ONE)


def test_phase_repairs_a_contract_that_names_none(project):
    project.write({"ACTIVE.md": CONTRACT.replace("phase: 2", "phase: 7")})
    assert (project.activemd("phase", "1").code, project.read("ACTIVE.md")) == (0, AT_ONE)


def test_phase_commit_commits_the_contract_alone_and_approved(blank):
    project = blank.start({"ACTIVE.md": with_settings("Protected branches: main", "Required trailers: Refs")})
    project.stage(OUT_OF_SCOPE)
    assert project.activemd("phase", "done", "--commit").code == 0
    assert project.git("show", "--name-only", "--format=") == "ACTIVE.md"
    assert project.git("diff", "--cached", "--name-only") == "shop/cart/total.py"
    assert project.judge("audit").rules == []


def test_phase_commit_is_for_a_person_and_approves_nothing_else(project):
    assert project.activemd("phase", "1", "--commit", **AGENT).code == 2
    assert project.read("ACTIVE.md") == CONTRACT
    widened = CONTRACT.replace("`bench/`", "`**`")
    project.write({"ACTIVE.md": widened})
    assert "other rule changes" in project.activemd("phase", "1", "--commit").err
    assert (project.read("ACTIVE.md"), project.git("rev-list", "--count", "HEAD")) == (widened, "1")


def test_checkpoint_fills_in_what_git_knows(blank):
    project = blank.start({"SESSION_CHECKPOINT.md": checkpoint(updated="2020-01-01", branch="old")})
    project.write(IN_SCOPE)
    assert project.activemd("checkpoint", "--set", "next_action=a | b=ä\nc", cwd="db").code == 0
    rows = project.read("SESSION_CHECKPOINT.md").splitlines()[4:]
    assert [rows[0], rows[-1]] == ["| branch | main |", "| uncommitted | shop/search/tokens.py |"]
    assert [row.replace("\\|", "").count("|") for row in rows] == [3] * 4
    project.git("add", "-A")
    assert project.check().rules == []


def test_checkpoint_refuses_what_it_could_not_read_back(project):
    before = project.read("SESSION_CHECKPOINT.md")
    assert [project.activemd("checkpoint", "--set", pair).code for pair in ("nonsense", "updated=03/04/2026")] == [2, 2]
    assert project.read("SESSION_CHECKPOINT.md") == before


def test_checkpoint_creates_a_missing_one(blank):
    project = blank.start({"SESSION_CHECKPOINT.md": None})
    assert project.activemd("checkpoint", "--set", "next_action=Fold ß in tokens.py").code == 0
    assert project.check(IN_SCOPE).rules == []


def test_log_adds_one_row(project):
    assert project.activemd("log").code == 2
    assert project.activemd("log", "a | b\nÄ", "--tests", "12/12", "--debt", "none").code == 0
    (row,) = project.read("ACTIVE.md").removeprefix(CONTRACT).splitlines()
    assert (row.replace("\\|", "").count("|"), row.endswith("| 12/12 | none |")) == (5, True)
    project.git("add", "-A")
    assert project.check().rules == []
