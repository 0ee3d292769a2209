"""What a host and its stop hook are told about a goal."""

import json

from activemd.agents import workflows

from goal_support import CONFIG, GOAL, PHASE, TOKENS, ask, goal
from support import IN_SCOPE


def test_the_stop_hook_gets_the_next_step_and_the_committed_cap(running):
    running.write({CONFIG: "active_goal: null\n"})
    text, limit = ask(running, workflows.goal_continuation)
    assert limit == 9 and f"({PHASE}:3): Fold „Ä“" in text and "at any final status, write a checkpoint" in text
    running.write({PHASE: "## Plan\n- [x] Fold\n"})
    assert "Phase 1 has no unticked step" in ask(running, workflows.goal_continuation).text
    running.write({GOAL: goal("BLOCKED")})
    assert "needs a blocker" in ask(running, workflows.goal_continuation).text
    running.write({GOAL: goal("BLOCKED", blocker="Zoë must choose")})
    assert ask(running, workflows.goal_continuation) is None
    assert "  blocker: Zoë must choose" in ask(running, workflows.summary_lines)


def test_with_neither_there_is_nothing_to_say(project):
    assert ask(project, workflows.summary_lines) == [] and ask(project, workflows.goal_continuation) is None


def test_a_host_hears_of_the_goal_and_is_sent_back_to_it(running):
    def event(name, **more):
        payload = {"hook_event_name": name, "session_id": "ä1", "cwd": str(running.path)} | more
        return running.activemd("agent-hook", "--host", "claude", stdin=json.dumps(payload)).out

    briefing = event("SessionStart", source="startup")
    assert "iteration 1 of 3" in briefing and "No next action" not in briefing and "status log" not in briefing
    event("PreToolUse", tool_name="Write", tool_input={"file_path": str(running.path / TOKENS), "content": ""})
    running.write(IN_SCOPE)
    assert "Fold „Ä“" in json.loads(event("Stop"))["reason"]
