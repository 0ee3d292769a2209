import json
import random
import sys

import pytest

from activemd.agents.hooks.payload import MAX_PAYLOAD_BYTES, adapter_for
from activemd.policy.hosts import HOSTS

ODD = [
    None,
    True,
    7,
    1e999,
    "",
    " ",
    "ä\0",
    "\ud800",
    "\udcff",
    "../..",
    "/",
    "x" * 5000,
    "~",
    [],
    [7, ""],
    {},
    {"a": 1},
]


@pytest.mark.parametrize("data", [b"", b"\xff\xfe{", b"[]", b"{}", b"[" * 100_000, b'{"hook_event_name": 1}'])
def test_a_bad_payload_is_named_and_blocks_nothing(blank, data):
    done = blank.activemd("agent-hook", stdin=data)
    assert (done.code, done.out) == (0, "")
    assert done.err.startswith("activemd agent-hook: this call was not judged: the payload")


def test_a_call_that_cannot_be_read_is_told_once(project, editor):
    first, second = (editor(project).send("before", tool_name="Write", tool_input={}) for _ in range(2))
    assert list(first["hookSpecificOutput"]) == ["hookEventName", "additionalContext"]
    assert ("names no file" in str(first), second) == (True, None)


def test_the_size_limit_is_named(blank):
    assert "32 MiB" in blank.activemd("agent-hook", stdin=b" " * (MAX_PAYLOAD_BYTES + 1)).err


@pytest.mark.parametrize("arguments", [["--host"], ["--host", "vim"], ["--new", "x"], ["--host=claude"]])
def test_bad_arguments_do_not_switch_the_hook_off(project, editor, arguments):
    payload = editor(project).payload("before", tool_name="Write", tool_input={"file_path": "db/2.sql"})
    done = project.activemd("agent-hook", *arguments, stdin=payload)
    assert (done.code, json.loads(done.out)["hookSpecificOutput"]["permissionDecision"]) == (0, "deny")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_cursor_is_known_behind_a_bom_and_claudes_event_name(project, editor, encoding):
    payload = editor(project, "cursor").payload("PreToolUse", tool_name="Write", tool_input={"file_path": "db/ä"})
    assert json.loads(project.activemd("agent-hook", stdin=payload.encode(encoding)).out)["permission"] == "deny"


def modules_loaded_by(agent, tool, **given):
    code = "import sys; from activemd.cli.main import main; main(['agent-hook']); print(*sys.modules)"
    payload = agent.payload("before", tool_name=tool, tool_input=given)
    done = agent.project.run(sys.executable, "-c", code, stdin=payload)
    assert (done.code, done.err) == (0, "")
    return set(done.out.splitlines()[-1].split())


def test_an_ordinary_call_loads_nothing_heavy(project, editor):
    for_looking, for_judging = {"subprocess", "typing"}, {"activemd.engine", "activemd.checks"}
    # A call that is judged shows that these names are still the right ones to look for.
    assert for_looking | for_judging <= modules_loaded_by(editor(project), "Write", file_path="db/x")
    heavy = {"git", "argparse", *for_judging}
    assert not modules_loaded_by(editor(project), "Bash", command="pytest -q; git status") & heavy
    assert not modules_loaded_by(editor(project), "Read", file_path="db/x") & (heavy | for_looking)


def test_a_second_allowed_edit_loads_neither_the_reader_nor_the_engine(project, editor):
    heavy = {"markdown_it", "dataclasses", "hashlib", "activemd.engine", "activemd.checks"}
    assert modules_loaded_by(editor(project), "Write", file_path="tests/a.py") >= heavy
    assert not modules_loaded_by(editor(project), "Write", file_path="tests/b.py") & heavy


@pytest.mark.parametrize("host", HOSTS)
def test_only_the_callers_adapter_is_loaded(project, editor, host):
    adapters = {name: type(adapter_for(record)).__module__ for name, record in HOSTS.items()}
    assert modules_loaded_by(editor(project, host), "Read") & set(adapters.values()) == {adapters[host]}


def test_no_odd_value_causes_an_internal_error(project, editor):
    chance = random.Random(1)
    for _ in range(60):
        agent = editor(project, chance.choice(["claude", "codex", "gemini", "cursor"]))
        given = {"file_path": "db/x", "command": "git add db; git commit -am x", "dir_path": "."}
        tool = chance.choice(["Write", "Delete", "Bash", "apply_patch"])
        kind = chance.choice([*agent.events, *["before"] * 6])
        payload = json.loads(agent.payload(kind, tool_name=tool)) | {"tool_input": given}
        for values in (payload, given):
            values[chance.choice(list(values))] = chance.choice(ODD)
        done = project.activemd("agent-hook", stdin=json.dumps(payload))
        assert done.code == 0
        assert len(done.out) < 30_000
