"""The goal that the tests of the rule, of the commands and of the reader share."""

import json

from activemd.engine.repository import Repository
from activemd.engine.workspace import Workspace
from activemd.repo.git import Git

from support import hours_ago

GOAL, CONFIG, LOG = "goals/äpfel/GOAL.md", ".cursor/goal.config.yml", "goals/äpfel/time-log.json"
PHASE, TOKENS = "goals/äpfel/phases/phase-1.md", "shop/search/tokens.py"
PROOF = f"grep -q casefold {TOKENS}"
SETTINGS = (
    'active_goal: goals/äpfel  # ours\nverify:\n  lint: { command: "test -d shop", timeout_seconds: 5 }\n'
    "budget:\n  max_hours: 2\ndrift:\n  allowed_paths: [shop/search]\nhooks:\n  max_continue_loops: 9\n"
)


def goal(status="ACTIVE", tick=" ", iteration=1, phase="planned", command=f"`{PROOF}`", blocker="null"):
    return (
        f'---\ngoal_id: äpfel\ntitle: "Find Äpfel"\nstatus: {status}\niteration: {iteration}\nmax_iterations: 3\n'
        f"blocker: {blocker}\nmax_hours: null  # from the config\n---\n\n## Completion Criteria (all of them)\n\n"
        f"- [{tick}] C1: case is folded\n- [{tick}] **C2**: lint is clean\n\n## Evidence Required\n\n"
        f"| Criterion | Verification command | Evidence location |\n|---|---|---|\n| C1 | {command} | log |\n"
        "| C2 | `verify.lint` | log |\n\n## Master Plan\n\n| Phase | Name | Status | Plan file | Exit criterion |\n"
        f"|---|---|---|---|---|\n| 1 | Fold | {phase} | {PHASE} | C1 |\n"
    )


def time_log(hours, open_hours=None):
    sessions = [{"started_at": "2026-03-02T08:00:00.000Z", "ended_at": "2026-03-02T09:00:00.000Z", "duration_ms": 0}]
    sessions += (
        [{"started_at": f"{hours_ago(open_hours):%Y-%m-%dT%H:%M:%S}.120Z", "ended_at": None}] if open_hours else []
    )
    return json.dumps(
        {"total_wall_ms": hours * 3_600_000, "sessions": sessions, "activities": [], "own": "ü"}, indent=1
    )


COMPLETE = goal("COMPLETE", "x", 2, "complete")


def start_goal(blank):
    """A repository whose only contract is an ACTIVE goal."""
    steps = "## Plan\n- [x] Read it\n- [ ] Fold „Ä“\n"
    usual = {"ACTIVE.md": None, "SESSION_CHECKPOINT.md": None}
    return blank.start(usual | {GOAL: goal(), CONFIG: SETTINGS, PHASE: steps, LOG: time_log(1)})


def ask(project, question):
    with Git(project.path) as git:
        return question(Workspace(Repository(git)))
