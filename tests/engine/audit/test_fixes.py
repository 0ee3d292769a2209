"""Each printed fix, followed to the letter on a dirty working tree, clears its finding and keeps all other work."""

import re

import pytest

from activemd.policy.rules import RULES

from handoff_support import PATH, handoff
from server_support import FREEZING_TOKENS, MERGE, Team
from support import CONTRACT, IN_SCOPE, OUT_OF_SCOPE, ROOT, TITLE, TOKENS, approved, checkpoint, with_settings

TOTAL, SEARCH = "shop/cart/total.py", "shop/search/tokens.py"
LINES = "".join(f"line_{number} = 0\n" for number in range(12))
WIRED = "repos:\n- repo: local\n  hooks:\n  - {id: activemd, name: a, entry: activemd hook, language: system}\n"
WIDER = CONTRACT.replace("`shop/search/`", "`shop/`")
ROW = "| 2026-03-0{} | {} | 12/12 | none |\n"
POINTING = {"ACTIVE.md": "Contract: `tasks/one.md`\n", "tasks/one.md": CONTRACT}
ODD = "web/ä [1] 'x' *.js"
CONFIG = ".cursor/goal.config.yml"
GOAL = {name: (ROOT / "examples/goal" / name).read_text() for name in (CONFIG, "goals/slugs/GOAL.md")}
GOAL[CONFIG] = GOAL[CONFIG].partition("drift:")[0]
HANDOFF = {PATH: handoff("implement", branch="work", design="Files: `tests/`, `shop/search/__init__.py`")}
# For each kind of violation: the files of the first commit, and what the violation does to them.
VIOLATIONS = {
    "scope: an edit": ({}, OUT_OF_SCOPE),
    "scope: a new file with an odd name": ({}, {ODD: "let a;\n"}),
    "scope: a binary file": ({"web/a.bin": b"\0\1"}, {"web/a.bin": b"\0\2"}),
    "scope: a rename out of it": ({SEARCH: LINES}, {SEARCH: None, "web/tokens.py": LINES}),
    "frozen: a deletion": ({}, {"db/001.sql": None}),
    "frozen: a rename away": ({"db/001.sql": LINES}, {"db/001.sql": None, "tests/001.sql": LINES}),
    "frozen: a rename within": ({"db/001.sql": LINES}, {"db/001.sql": None, "db/002.sql": LINES}),
    "contract: wider rules": ({}, {"ACTIVE.md": WIDER}),
    "contract: with Windows line ends": (
        {"ACTIVE.md": CONTRACT.replace("\n", "\r\n")},
        {"ACTIVE.md": (WIDER + ROW.format(3, "kept\\")).replace("\n", "\r\n")},
    ),
    "contract: deleted": ({}, {"ACTIVE.md": None}),
    "contract: moved and widened": ({}, {"ACTIVE.md": None, "docs/ACTIVE.md": WIDER}),
    "contract: a moved pointer": (
        POINTING,
        {"ACTIVE.md": "Contract: `tasks/two.md`\n", "tasks/two.md": "Allowed files: `**`\n"},
    ),
    "contract: a moved pointer and file": (
        POINTING,
        {"ACTIVE.md": "Contract: `tasks/two.md`\n", "tasks/one.md": None, "tasks/two.md": WIDER},
    ),
    "contract: wiring": ({".pre-commit-config.yaml": WIRED}, {".pre-commit-config.yaml": "repos: []\n"}),
    "checkpoint: deleted": ({}, {"SESSION_CHECKPOINT.md": None}),
    "handoff: not in its design": (HANDOFF, IN_SCOPE),
    "handoff: deleted": (HANDOFF, {PATH: None}),
    "goal: changed terms": (
        GOAL,
        {
            name: text.replace("max_iterations: ", "max_iterations: 9")
            for name, text in GOAL.items()
            if "max_iterations: " in text
        },
    ),
}
OWN_WORK = {"tests/same_commit.py": "SAME = 1\n"}


def follow(project, printed, cwd="."):
    fixes = re.findall(r"(?m)^ *fix: (.*)", printed)
    assert fixes, printed
    for fix in fixes:
        done = project.run("bash", "-c", fix, cwd=cwd)
        assert done.code == 0, fix + "\n" + done.text


def make_dirty(project, paths):
    """Leave an unstaged, an untracked and, in each of these files, one more edit. Returns the lines to look for."""
    project.write({"shop/search/__init__.py": "# unstaged\n", "tests/untracked.py": "# untracked\n"})
    edited = [path for path in paths if (project.path / path).exists() and not path.endswith(".bin")]
    project.write({path: project.read(path) + f"\n# dirty {number}\n" for number, path in enumerate(edited)})
    return [f"# dirty {number}" for number in range(len(edited))]


def assert_kept(project, lines):
    assert project.read("shop/search/__init__.py") + project.read("tests/untracked.py") == "# unstaged\n# untracked\n"
    stashes = project.git("stash", "list", "--format=%H").split()
    stashed = "".join(project.git("stash", "show", "-p", "--include-untracked", each) for each in stashes)
    on_disk = project.run("git", "grep", "--untracked", "-h", "# dirty").out
    assert [line for line in lines if line not in stashed + on_disk] == []


@pytest.mark.parametrize("cwd", [".", "shop"])
@pytest.mark.parametrize("name", VIOLATIONS)
def test_the_fix_of_an_audit(blank, name, cwd):
    start, violation = VIOLATIONS[name]
    blank.start(start).git("switch", "-qc", "work")
    blank.commit(violation | OWN_WORK)
    blank.commit({"tests/later.py": "LATER = 1\n"})
    blank.stage({"tests/staged.py": "STAGED = 1\n"})
    dirty = make_dirty(blank, violation)
    follow(blank, blank.activemd("audit", cwd=cwd).out, cwd)
    assert blank.check().found == []
    blank.git("commit", "-qm", TITLE)
    assert blank.judge("audit").found == []
    left = blank.git("diff", "--name-only", "--no-renames", "main", "HEAD").split()
    assert [path for path in left if "ACTIVE" not in path] == [
        "tests/later.py",
        "tests/same_commit.py",
        "tests/staged.py",
    ]
    assert_kept(blank, dirty)


@pytest.mark.parametrize("option", ["--", "-a"])
@pytest.mark.parametrize("name", VIOLATIONS)
def test_the_fix_of_a_hook(blank, name, option):
    start, violation = VIOLATIONS[name]
    blank.start(start).git("switch", "-qc", "work")
    blank.git("config", "core.hooksPath", blank.path.parent)
    hook = blank.path.parent / "commit-msg"
    hook.write_text('#!/bin/sh\nexec activemd check --message-file "$1"\n')
    hook.chmod(0o755)
    blank.stage(violation | OWN_WORK)
    dirty = make_dirty(blank, violation)
    follow(blank, blank.run("git", "commit", "-m", TITLE, option).text)
    blank.git("commit", "-m", TITLE, option)
    committed = blank.git("show", "--name-only", "--format=").split()
    assert committed == ["shop/search/__init__.py"] * (option == "-a") + ["tests/same_commit.py"]
    assert_kept(blank, dirty)


def fixed(project):
    follow(project, project.activemd("audit").out)
    assert project.check().found == []
    project.commit({})
    assert project.judge("audit").found == []


@pytest.fixture
def work(blank):
    blank.start({TOTAL: LINES}).git("switch", "-qc", "work")
    return blank


def edited(project, number):
    return {TOTAL: project.read(TOTAL).replace(f"line_{number} = 0", f"line_{number} = 1")}


def on_main(project, files):
    project.git("switch", "-q", "main")
    project.commit(files(project) if callable(files) else files, approved("all"))
    project.git("switch", "-q", "work")


@pytest.mark.parametrize("approved_lines", [[], [5]])
def test_it_keeps_what_main_and_approved_commits_have_changed_in_the_file(work, approved_lines):
    work.commit(edited(work, 1))
    for number in approved_lines:
        work.commit(edited(work, number), approved("scope"))
    work.commit(edited(work, 3))
    on_main(work, lambda project: edited(project, 9))
    work.git("merge", "-m", MERGE, "main")
    fixed(work)
    assert re.findall(r"(\d+) = 1", work.read(TOTAL)) == [*map(str, approved_lines), "9"]


def test_it_gives_no_command_that_would_drop_approved_work(work):
    work.commit(edited(work, 1))
    work.commit(edited(work, 2), approved("scope"))
    assert "fix: later work has changed the same lines" in work.activemd("audit").out


def test_a_rule_change_is_taken_back_without_its_rows_and_prose(work):
    text = WIDER.replace("Fold accents in", "Fold ß in") + ROW.format(3, "same commit")
    work.commit({"ACTIVE.md": text})
    text = text.replace("Fold ß in", "Fold ø in") + ROW.format(4, "later")
    work.commit({"ACTIVE.md": text})
    on_main(work, {"ACTIVE.md": FREEZING_TOKENS})
    work.git("merge", "-m", MERGE, "main")
    expected = work.read("ACTIVE.md").replace("`shop/`", "`shop/search/`")
    fixed(work)
    assert work.read("ACTIVE.md") == expected


@pytest.mark.parametrize("ours", [{}, {"ACTIVE.md": CONTRACT.replace("- `db/`", "- `db/`\n- `data/`")}])
def test_a_merge_that_dropped_mains_work(work, ours):
    work.commit(ours, approved("contract"))
    on_main(work, {"ACTIVE.md": FREEZING_TOKENS, "db/002.sql": "select 2;\n"})
    work.git("merge", "-s", "ours", "-m", MERGE, "main")
    fixed(work)
    assert work.git("diff", "--numstat", "main", "HEAD") == ("1\t0\tACTIVE.md" if ours else "")


def test_the_servers_fix_works_in_the_clone(work):
    team = Team(work)
    team.publish()
    work.commit(OUT_OF_SCOPE | IN_SCOPE)
    follow(work, "fix: " + team.push().report["findings"][0]["fix"])
    work.commit({})
    assert (team.push().found, work.read(SEARCH)) == ([], IN_SCOPE[SEARCH])


def test_a_conflict_in_a_frozen_file_is_fixed_with_the_trunks_side(work):
    work.commit({"db/001.sql": "ours\n"})
    on_main(work, {"db/001.sql": "theirs\n"})
    work.run("git", "merge", "main")
    choices, _, command = work.check({"db/001.sql": "both\n"}, MERGE).report["findings"][0]["fix"].partition(": ")
    assert "approve" in choices and "drop this branch's edits" in choices
    follow(work, f"fix: {command}")
    work.git("commit", "-qm", MERGE)
    assert (work.git("show", "HEAD:db/001.sql"), work.judge("audit").found) == ("theirs", [])


def test_a_fix_that_several_findings_show_can_be_run_for_each(work):
    work.commit({TOTAL: None, "db/total.py": LINES})
    work.write({"db/total.py": LINES + "# dirty\n"})
    for finding in work.judge("audit").report["findings"]:
        follow(work, f"fix: {finding['fix']}")
    work.git("commit", "-qm", TITLE)
    assert (work.judge("audit").found, len(work.git("stash", "list").splitlines())) == ([], 1)
    assert "# dirty" in work.git("stash", "show", "-p")


def test_the_allowed_end_of_a_rename_stays_if_it_was_edited(work):
    work.commit({TOTAL: None, "tests/total.py": LINES + "allowed = 1\n"})
    fixed(work)
    assert (work.read(TOTAL), work.read("tests/total.py")) == (LINES, LINES + "allowed = 1\n")


def test_rows_behind_a_refused_pointer_are_not_deleted_unasked(work):
    work.commit({"ACTIVE.md": "Contract: `plans/a.md`\n", "plans/a.md": CONTRACT + ROW.format(3, "new")})
    assert "fix: copy its new log rows to ACTIVE.md, and then run: git " in work.activemd("audit").out


def test_the_hook_saves_a_staged_version_that_is_not_on_disk(work):
    work.stage({TOTAL: "staged = 1\n"})
    work.write({TOTAL: "on_disk = 1\n"})
    follow(work, work.activemd("check").out)
    assert (work.check().found, work.read(TOTAL), work.git("show", f"stash^2:{TOTAL}")) == (
        [],
        "on_disk = 1\n",
        "staged = 1",
    )


def test_a_fix_works_whatever_gits_settings_are(work):
    for setting in ("apply.whitespace error", "diff.noprefix true", "color.ui always", "diff.external false"):
        work.git("config", *setting.split())
    work.commit(edited(work, 1))
    work.write({TOTAL: work.read(TOTAL) + "trailing = 1 \n"})
    fixed(work)
    assert work.git("show", f"stash:{TOTAL}").endswith("trailing = 1")


def test_the_audit_says_where_its_fixes_apply(work):
    work.commit(OUT_OF_SCOPE)
    assert "git stash pop" in work.judge("audit").notices and "not HEAD" not in work.judge("audit").notices
    work.git("switch", "-q", "main")
    assert "not HEAD" in work.judge("audit", "main..work").notices


# For each rule whose fix is in words: a setting, the violation, words of the fix, and the edit that they ask for.
IN_WORDS = {
    "todo": ("", {SEARCH: TOKENS + "# TODO: fold\n"}, "marker", {SEARCH: TOKENS + "# Folds nothing.\n"}),
    "shim": ("", {"tests/old.py": "from shop.search.tokens import *\n"}, "delete", {"tests/old.py": None}),
    "layout": ("", {"shop/search/tokens/__init__.py": "A = 1\n"}, "one", {"shop/search/tokens/__init__.py": None}),
    "sprawl": ("", {"tests/plan-v2.md": "# Plan\n"}, "delete this file", {"tests/plan-v2.md": None}),
    "words": (
        "Banned words in `tests/`: legacy",
        {"tests/a.py": "legacy = 1\n"},
        "rewrite",
        {"tests/a.py": "old = 1\n"},
    ),
    "tests": (
        "Protect tests: yes",
        {"tests/test_a.py": "import pytest\n@pytest.mark.skip\ndef test_a():\n    assert a() == 1\n"},
        "take the mark out",
        {"tests/test_a.py": "import pytest\ndef test_a():\n    assert a() == 1\n"},
    ),
    "log": (
        "",
        {"ACTIVE.md": CONTRACT.replace("a benchmark", "all")},
        "the rows",
        {"ACTIVE.md": CONTRACT + "| 2026-03-02 | all | 11/12 | umlauts are missed |\n"},
    ),
}


def commit_only(project, files, message=TITLE):
    """Commit these files past the hook, and none of the other work."""
    stage_only(project, files)
    project.git("commit", "-qm", message)


def stage_only(project, files):
    project.write(files)
    project.git("add", "--", *files)


@pytest.mark.parametrize("rule", IN_WORDS)
def test_a_fix_in_words_clears_the_hook_and_the_audit(blank, rule):
    setting, violation, words, mended = IN_WORDS[rule]
    blank.start({"ACTIVE.md": with_settings(setting) if setting else CONTRACT}).git("switch", "-qc", "work")
    make_dirty(blank, [])
    for command in ("check", "audit"):
        (stage_only if command == "check" else commit_only)(blank, violation | OWN_WORK)
        (finding,) = blank.judge(command).report["findings"]
        assert finding["rule"] == rule and words in finding["fix"]
        stage_only(blank, mended)
        assert blank.check().found == []
    blank.git("commit", "-qm", TITLE)
    assert blank.judge("audit").found == []
    assert_kept(blank, [])


GATED = with_settings("Gates before commit: unit") + "\n## Gate order\n1. unit: `true`\n"
STALE = {"SESSION_CHECKPOINT.md": checkpoint(updated="2020-01-01")}
# For each rule about a whole commit: the contract, the files, the message, words of the fix, and what they ask for.
OF_A_COMMIT = {
    "title": (CONTRACT, IN_SCOPE, "folded", "<type>(<scope>): <summary>", "true"),
    "override": (CONTRACT, IN_SCOPE, f"{TITLE}\n\nUser-OK: scope", "write it as", "true"),
    "size": (with_settings("Max files: 1"), IN_SCOPE | OWN_WORK, TITLE, "split", f"git restore --staged {SEARCH}"),
    "checkpoint": (CONTRACT, IN_SCOPE | STALE, TITLE, "`activemd checkpoint`", "activemd checkpoint && git add SESS*"),
    "branch": (with_settings("Protected branches: main"), IN_SCOPE, TITLE, "git switch -c NAME", "git switch -c NAME"),
    "gate": (GATED, IN_SCOPE, TITLE, "`activemd gate run unit`", "activemd gate run unit && git add -A"),
}


@pytest.mark.parametrize("rule", OF_A_COMMIT)
def test_the_hooks_fix_for_a_whole_commit(blank, rule):
    contract, files, message, words, command = OF_A_COMMIT[rule]
    blank.start({"ACTIVE.md": contract}).stage(files)
    make_dirty(blank, [])
    (finding,) = blank.check(None, message).report["findings"]
    assert finding["rule"] == rule and words in finding["fix"]
    assert blank.run("sh", "-c", command).code == 0
    assert blank.check(None, approved("scope")).found == []
    assert_kept(blank, [])


@pytest.mark.parametrize("rule", [rule for rule in OF_A_COMMIT if rule != "gate"])
def test_what_no_new_commit_can_undo_is_approved(blank, rule):
    """An audit has no evidence of gates, so it never has a `gate` finding."""
    contract, files, message, _, _ = OF_A_COMMIT[rule]
    team = Team(blank.start({"ACTIVE.md": contract}))
    team.publish()
    blank.commit(files, message)
    blank.stage({"tests/staged.py": "STAGED = 1\n"})
    make_dirty(blank, [])

    def push():
        old, new = blank.git("rev-parse", "origin/main", "HEAD").split()
        return blank.activemd("pre-push", stdin=f"HEAD {new} refs/heads/main {old}\n")

    printed = push().out
    assert printed.startswith(rule) and "fix: have a person approve the commit" in printed
    advice = printed[printed.index("  git commit") :].replace("<reason>", "agreed in review")
    assert blank.run("bash", "-c", advice).code == 0
    assert (push().code, blank.git("diff", "--cached", "--name-only")) == (0, "tests/staged.py")
    assert_kept(blank, [])


def test_every_rule_has_its_fix_followed_here():
    assert {name.partition(":")[0] for name in (*VIOLATIONS, *IN_WORDS, *OF_A_COMMIT)} == set(RULES)
