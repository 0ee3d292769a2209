"""Ways round a `signed` server that go through history which it trusts."""

import pytest

from server_support import MERGE, Team
from support import CONTRACT, IN_SCOPE, with_settings

FROZEN = {"db/001.sql": "select 2;\n"}
SQUASH = {"GIT_COMMITTER_NAME": "GitHub", "GIT_COMMITTER_EMAIL": "noreply@github.com"}
ROW = "| 2026-03-03 | more | 12/12 | none |\n"
HOOK = "repos:\n- repo: local\n  hooks:\n  - {id: activemd, name: a, entry: activemd hook, language: system}\n"


def guarded(blank, contract=CONTRACT, files=None):
    team = Team(blank)
    blank.start({"ACTIVE.md": team.signed(contract)} | (files or {}))
    team.publish()
    return team


def hide_in_main(team, files, message="fix(a): b", **env):
    """Put a commit with no parent into main's history, without its content. Returns its id."""
    git = team.project.git
    git("switch", "-q", "--orphan", "hidden")
    hidden = team.project.commit(files, message, **env)
    git("switch", "-q", "main")
    git("merge", "-s", "ours", "--allow-unrelated-histories", "-m", MERGE, hidden)
    assert team.push().found == []
    return hidden


@pytest.mark.parametrize("ref", ["refs/remotes/origin/main", "refs/heads/develop"])
def test_the_marks_of_a_squash_prove_nothing(blank, ref):
    team = guarded(blank, with_settings("Trunk branches: develop"))
    team.server.git("remote", "add", "origin", blank.path)
    blank.commit(FROZEN, "fix(db): more (#12)", **SQUASH)
    blank.git("push", "-q", "origin", f"HEAD:{ref}")
    assert team.push().rules == ["frozen"]


def test_a_merged_parents_pointer_frees_nothing(blank):
    team = guarded(blank)
    hidden = hide_in_main(team, {"ACTIVE.md": "Contract: `db/001.sql`\n", "db/001.sql": "Allowed files: `**`\n"})
    blank.git("switch", "-q", "--detach", hidden)
    side = blank.commit({"tests/a.py": "A = 1\n"})
    blank.git("switch", "-q", "main")
    blank.git("merge", "--no-commit", side)
    blank.commit(FROZEN, MERGE)
    assert team.push().rules == ["frozen"]


def test_a_second_trunk_does_not_trust_the_history_of_the_first(blank):
    team = guarded(blank, with_settings("Trunk branches: develop"))
    team.publish("develop")
    hidden = hide_in_main(team, {"db/002.sql": "select 2;\n"})
    blank.git("switch", "-q", "--detach", "origin/develop")
    blank.git("merge", "--allow-unrelated-histories", "-m", MERGE, hidden)
    assert team.push("refs/heads/develop").rules == ["frozen"]


@pytest.mark.parametrize(("on_main", "expected"), [("Max files: 9", []), ("Current phase: done", ["contract"])])
def test_an_advance_under_older_rules_is_free_only_among_the_same_phases(blank, on_main, expected):
    gated = with_settings("Phase advance: gates").replace("phase: 2", "phase: 1") + "\n## Gates\n- unit: `true`\n"
    team = guarded(blank, gated)
    rules = team.signed(gated)
    blank.git("branch", "work")
    changed = rules.replace("Current phase: 1", on_main) if expected else with_settings(on_main, contract=rules)
    team.approve({"ACTIVE.md": changed}, "contract")
    team.publish()
    blank.git("switch", "-q", "work")
    blank.commit({"ACTIVE.md": rules.replace("phase: 1", "phase: 2")})
    assert team.push("refs/heads/work").rules == expected


def test_a_merge_does_not_lose_the_targets_newer_wiring(blank):
    path = ".pre-commit-config.yaml"
    team = guarded(blank, CONTRACT.replace("`tests/`", f"`{path}`"), {path: HOOK})
    blank.git("branch", "work")
    blank.commit(
        {path: HOOK + "  - {id: activemd-todo, name: b, entry: activemd hook --only todo, language: system}\n"}
    )
    team.publish()
    blank.git("switch", "-q", "work")
    blank.commit({path: "repos: []\n"})
    blank.commit({path: HOOK + "# ours\n"})
    blank.run("git", "merge", "-X", "ours", "-m", MERGE, "main")
    assert team.push().found == [("contract", path)]


def test_the_targets_log_rows_are_not_lost_by_reverting_a_copy(blank):
    team = guarded(blank)
    blank.git("branch", "work")
    blank.commit({"ACTIVE.md": team.signed() + ROW})
    team.publish()
    blank.git("switch", "-q", "work")
    blank.commit({"ACTIVE.md": team.signed() + ROW} | IN_SCOPE)
    blank.git("merge", "-m", MERGE, "main")
    blank.commit({"ACTIVE.md": team.signed()})
    assert team.push().rules == ["log"]
    blank.git("reset", "-q", "--hard", "HEAD~1")
    blank.commit({"ACTIVE.md": team.signed(), "docs/archive/log.md": ROW})
    assert team.push().found == []


def test_a_push_does_not_choose_the_default_branch(blank):
    team = guarded(blank)
    team.server.git("symbolic-ref", "HEAD", "refs/heads/master")
    verdict = team.push("refs/heads/master")
    assert "would replace main" in verdict.error
    assert team.server.run("sh", "-c", verdict.report["errors"][0]["fix"].partition(": ")[2]).code == 0
    assert team.push("refs/heads/master").found == []


@pytest.mark.parametrize("name", ["ACTIVE.md", "SESSION_CHECKPOINT.md"])
def test_a_document_does_not_move_into_a_frozen_folder(blank, name):
    team = guarded(blank, CONTRACT.replace("`db/`", "`docs/legal/`"))
    blank.commit({name: None, f"docs/legal/{name}": blank.read(name)})
    assert team.push().found == [("frozen", f"docs/legal/{name}")]
