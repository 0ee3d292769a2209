"""One record for each host: an editor or agent CLI whose hooks can call us.

To add a host, add its record to `HOSTS` and write `agents/hooks/adapters/NAME.py`, which words the replies. The hook,
`init`, `doctor` and the `contract` rule all read the records, and name no host themselves.
"""

from __future__ import annotations

# Every editor hook imports this module, and `typing` alone would take a tenth of the time of an ignored call.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Literal
    from typing import NamedTuple as _Record

    EventKind = Literal["start", "prompt", "before", "after", "compact", "stop"]
    """A conversation starts; the user sends a prompt; before and after a tool; before compaction; the turn ends."""
    ToolKind = Literal["edit", "delete", "patch", "shell", "powershell"]
else:
    from types import SimpleNamespace as _Record

HOOK_COMMAND = "activemd agent-hook"
"""Cursor also runs Claude Code's hooks, and drops the copy only if the command is the same."""
AGENTS_FILE = "AGENTS.md"
SHARED_INSTRUCTION_FILES = (AGENTS_FILE, ".github/copilot-instructions.md")
"""Instruction files that belong to no record."""


class HostFile(_Record):
    """A file that `init` writes for a host: a text that all hosts share, between this host's header and footer."""

    path: str
    description: str
    """It ends the sentence "Wrote PATH: ..."."""
    header: str
    footer: str = ""


class Host(_Record):
    """All that we know about a host, except the form of its replies."""

    name: str
    """The value of `--host`, and the name of the adapter's module."""
    title: str
    shell_variable: str
    """The environment variable that marks the agent's shell, and no person's."""

    # What it sends.
    is_sender: Callable[[Mapping[str, object], str], bool]
    """Whether a payload, with its event's name, is this host's. The last record that says yes counts."""
    events: Mapping[str, EventKind]
    """The events that `init` wires up."""
    tools: Mapping[str, ToolKind]
    """The tools whose calls are judged."""

    # What `init` writes and `doctor` checks.
    settings_path: str
    """The file that holds its hooks."""
    folders: tuple[str, ...]
    """The top-level folders that hold its rules, commands and skills."""
    goal_command: HostFile
    advice: str
    """What `init` tells the user to do for the hooks to run."""

    # The rest has a default, and a record gives only what differs. First, how the host behaves.
    tool_events: Mapping[str, str] = {}
    """The events that stand for one tool, with the tool's name. Their payload is itself the tool's input."""
    runs_git_hooks: bool = True
    """If git's hooks may be off in its shell, its commits are judged from the command line and audited afterwards."""
    overrides_hooks_path: bool = False
    """Its shell is known to set `core.hooksPath` through `GIT_CONFIG_*`."""
    restarts_after_compaction: bool = True
    """The start event follows each compaction. If not, the briefing goes with the next tool result."""
    shows_notes_before_a_tool: bool = True
    """A note reaches the model without a denial. If not, the note goes with the next tool result."""

    # The form of its settings.
    plugin: str = ""
    """For a host whose hooks are a script and not JSON: the script, which `init` writes to `settings_path`."""
    hook_command: str = HOOK_COMMAND
    has_matchers: bool = True
    """An event holds groups of hooks, each with a matcher for tool names. If not, it holds the hooks directly."""
    timeout_in_milliseconds: bool = False
    hook_options: Mapping[str, Mapping[str, object]] = {}
    """Further keys of our hook, by event."""
    required_settings: Mapping[str, object] = {}
    """Top-level keys without which it ignores the file."""
    local_settings_path: str = ""
    """A user's own settings, which are not committed but can switch the hooks off."""

    # How it finds its instructions.
    import_file: str = ""
    """The file that it reads in place of AGENTS.md. `init` adds `import_line` to it."""
    import_line: str = ""
    agents_file_limit: int = 0
    """How many bytes of AGENTS.md it reads, or 0 for all."""
    agents_file_override: str = ""
    """A file that hides AGENTS.md from it."""
    rule_file: HostFile | None = None
    """Its own copy of our instructions. It is always read if its front matter sets `rule_flag` to true."""
    rule_flag: str = ""
    other_instruction_files: tuple[str, ...] = ()


_GOAL = "Work towards a goal until activemd has verified it"

_CLAUDE = Host(
    name="claude",
    title="Claude Code",
    # Not CLAUDECODE: an IDE sets that in a person's terminal too.
    shell_variable="CLAUDE_CODE_CHILD_SESSION",
    is_sender=lambda payload, event: True,
    events={
        "SessionStart": "start",
        "UserPromptSubmit": "prompt",
        "PreToolUse": "before",
        "PreCompact": "compact",
        "Stop": "stop",
    },
    tools={
        "Write": "edit",
        "Edit": "edit",
        "MultiEdit": "edit",
        "NotebookEdit": "edit",
        "Bash": "shell",
        "PowerShell": "powershell",
    },
    settings_path=".claude/settings.json",
    folders=(".claude",),
    goal_command=HostFile(
        path=".claude/commands/goal.md",
        description="the /goal command",
        header=f"---\ndescription: {_GOAL}\n---\n\n",
        footer="\nThe request: $ARGUMENTS\n",
    ),
    advice="Start Claude Code at the repository's root: in a sub-folder it loads no project hooks.",
    local_settings_path=".claude/settings.local.json",
    import_file="CLAUDE.md",
    import_line="@AGENTS.md",
)

_CODEX = Host(
    name="codex",
    title="Codex",
    shell_variable="CODEX_THREAD_ID",
    is_sender=lambda payload, event: "turn_id" in payload,
    events={"SessionStart": "start", "UserPromptSubmit": "prompt", "PreToolUse": "before", "Stop": "stop"},
    tools={"apply_patch": "patch", "Bash": "shell"},
    settings_path=".codex/hooks.json",
    folders=(".codex", ".agents"),
    # Codex reads no commands from a repository.
    goal_command=HostFile(
        path=".agents/skills/goal/SKILL.md",
        description="the $goal skill",
        header=f"---\nname: goal\ndescription: {_GOAL}. Use it only when the user asks for a goal by name.\n---\n\n",
    ),
    advice="Codex skips the hooks silently until you trust this project and then the hooks (/hooks).",
    agents_file_limit=32 << 10,
    agents_file_override="AGENTS.override.md",
)

_GEMINI = Host(
    name="gemini",
    title="Gemini CLI",
    shell_variable="GEMINI_CLI",
    is_sender=lambda payload, event: (
        event in ("BeforeTool", "AfterTool", "BeforeAgent", "AfterAgent", "PreCompress")
        or (event == "SessionStart" and "timestamp" in payload)
    ),
    events={
        "SessionStart": "start",
        "BeforeAgent": "prompt",
        "BeforeTool": "before",
        "AfterTool": "after",
        "AfterAgent": "stop",
    },
    tools={"write_file": "edit", "replace": "edit", "run_shell_command": "shell"},
    settings_path=".gemini/settings.json",
    folders=(".gemini",),
    goal_command=HostFile(
        path=".gemini/commands/goal.toml",
        description="the /goal command",
        header=f"description = \"{_GOAL}\"\nprompt = '''\n",
        footer="\nThe request: {{args}}\n'''\n",
    ),
    advice="Start Gemini CLI at the repository's root, and trust the folder: otherwise it loads no project hooks.",
    runs_git_hooks=False,
    overrides_hooks_path=True,
    restarts_after_compaction=False,
    shows_notes_before_a_tool=False,
    # Gemini takes "command not found" for a denial, which would block a colleague who has not installed us.
    hook_command=f"{HOOK_COMMAND} ; exit 0",
    timeout_in_milliseconds=True,
    import_file="GEMINI.md",
    import_line="@./AGENTS.md",
)

_CURSOR = Host(
    name="cursor",
    title="Cursor",
    shell_variable="CURSOR_AGENT",
    is_sender=lambda payload, event: "cursor_version" in payload or event[:1].islower(),
    events={
        "sessionStart": "start",
        "beforeSubmitPrompt": "prompt",
        "preToolUse": "before",
        "beforeShellExecution": "before",
        "postToolUse": "after",
        "preCompact": "compact",
        "stop": "stop",
    },
    tools={"Write": "edit", "StrReplace": "edit", "Delete": "delete", "ApplyPatch": "patch", "Shell": "shell"},
    settings_path=".cursor/hooks.json",
    folders=(".cursor",),
    goal_command=HostFile(path=".cursor/commands/goal.md", description="the /goal command", header=f"# {_GOAL}\n\n"),
    advice="Cursor must find `activemd` on its own PATH. The hooks follow its docs and were not tried in Cursor.",
    tool_events={"beforeShellExecution": "Shell"},
    runs_git_hooks=False,
    restarts_after_compaction=False,
    shows_notes_before_a_tool=False,
    has_matchers=False,
    # The stop rule keeps its own count, and a goal's limit is higher than Cursor's.
    hook_options={"stop": {"loop_limit": None}},
    required_settings={"version": 1},
    rule_file=HostFile(
        path=".cursor/rules/activemd.mdc",
        description="Cursor's always-on rule",
        header="---\ndescription: The contract that activemd enforces here\nalwaysApply: true\n---\n\n",
    ),
    rule_flag="alwaysApply",
    other_instruction_files=(".cursorrules",),
)

HOSTS = {host.name: host for host in (_CLAUDE, _CODEX, _GEMINI, _CURSOR)}
DEFAULT_HOST = _CLAUDE
"""The host that is answered when there is no payload to tell from."""


def sender_of(payload: Mapping[str, object], event: str) -> Host:
    """The host that sent a payload. Later records are asked first, since hosts copy the payloads of earlier ones."""
    return next(host for host in reversed(HOSTS.values()) if host.is_sender(payload, event))
