"""The command and the prompt of each role."""

from __future__ import annotations

import shlex

from activemd.agents.handoffs.authorship import written_by_steps
from activemd.agents.handoffs.verification import Verification
from activemd.engine.task_advice import uses_tasks
from activemd.engine.workspace import Workspace
from activemd.policy.contract import Settings
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.handoff.model import STAGES, Handoff, is_same_owner

PROMPT = "PROMPT"
_PLACEHOLDERS = (PROMPT, "$PROMPT", "${PROMPT}", "{prompt}", "{PROMPT}", "<prompt>", "<PROMPT>")
_SHELL_OPERATORS = ("|", "||", "&&", ";", "<", ">", ">>", "2>&1")
_DEFAULT_COMMANDS = {
    "design": "codex exec --sandbox workspace-write PROMPT",
    "review": "claude -p --permission-mode acceptEdits --max-turns 30 --max-budget-usd 5 --output-format text PROMPT",
    "implement": "agent -p --trust --sandbox enabled --output-format text PROMPT",
}
# The owner's name with the default command, and with another one.
_OWNERS = {"design": ("codex", "designer"), "review": ("claude", "reviewer"), "implement": ("cursor", "implementer")}
_HOW_TO_REVIEW = (
    "Under Review, list what must change below `Blocking:` (or write `Blocking: none`) and the rest below "
    "`Non-blocking:`. Remove the earlier points that are settled. Do not edit the Design, and change no other file."
)
_HOW_TO_BUILD = (
    "Change only the files that the Design lists, and leave the Design as it is. Say what you did under "
    "Implementation notes. Run the verification command, and write what happened after `Last result:`. If you "
    "are not allowed to run it, write `Last result: refused by my permissions`. Leave the `Command:` as it is."
)
_TASKS = {
    "design": "You are the designer. Write the Design for its Goal, and answer each blocking point of the Review. "
    "Below `Files:` list every file that may change, tests included: one list item each, in backticks, inside what "
    "the contract allows. Under Verification keep the `Command:` if it has one. Else give the command that will prove "
    "the work, in backticks: that of one of the contract's gates, if any fits. Change no other file.",
    "design-review": f"You are the reviewer. Check the Design against the Goal and the code. {_HOW_TO_REVIEW}",
    "implement": f"You are the implementer. Build the Design. {_HOW_TO_BUILD}",
    "impl-review": "You are the reviewer. Check the files that the Design lists against the Design, the Goal and the "
    f"verification result. {_HOW_TO_REVIEW}",
    "fixes": f"You are the implementer. Fix each blocking point of the Review. {_HOW_TO_BUILD}",
}


def owner(settings: Settings, role: str) -> str:
    """The name of the role's owner: the tool's, or the role's where the contract sets another command."""
    return _OWNERS[role][role in settings.handoff_commands]


def command_for(workspace: Workspace, role: str) -> list[str]:
    """The role's command as a list of arguments, with PROMPT as one of them. No shell reads them."""
    configured, source = workspace.in_force.settings.handoff_commands.get(role), command_source(workspace, role)
    if configured and not workspace.contract_is_committed:
        message = "handoff commands run only from a committed contract"
        raise CannotJudge(Problem(message, "read its commands, then commit it", source))
    if configured and (workspace.in_force.path, configured) in written_by_steps(workspace):
        fix = "remove it; if you want it, write that line anew in other words, and commit it"
        raise CannotJudge(Problem(f"a step wrote the {role} command, so it is not run", fix, source))
    words = _split(configured or _DEFAULT_COMMANDS[role], role, source)
    return words if PROMPT in words else [*words, PROMPT]


def _split(line: str, role: str, source: Source | None) -> list[str]:
    try:
        words = [PROMPT if word in _PLACEHOLDERS else word for word in shlex.split(line)]
    except ValueError as error:
        raise CannotJudge(Problem(f"the {role} command cannot be read: {error}", "close its quotes", source)) from None
    if not words or words[0] == PROMPT or any(word in _SHELL_OPERATORS for word in words):
        fix = "name one program with its arguments; put pipes and redirections into a script"
        raise CannotJudge(Problem(f"the {role} command is not a plain command", fix, source))
    return words


def command_source(workspace: Workspace, role: str) -> Source | None:
    """Where the contract sets the role's command. None if the default holds."""
    settings = workspace.in_force.settings
    if role not in settings.handoff_commands:
        return None
    sources = settings.sources
    return sources.get(f"handoff_commands.{role}") or sources.get("handoff_commands") or Source(workspace.in_force.path)


def prompt_for(workspace: Workspace, handoff: Handoff, verification: Verification | None = None) -> str:
    """The prompt for the owner whose turn it is. Of the handoff file, it quotes only a command that was run."""
    settings, stage = workspace.in_force.settings, handoff.stage

    def move(status: str) -> str:
        role = STAGES[status].role
        name = owner(settings, role) if role else "human"
        name = _OWNERS[role][1] if role == "review" and is_same_owner(name, handoff.owner) else name
        return f"`Status: {status}` and `Owner now: {name}`"

    if not stage.back:
        ending = move(stage.onward)
    elif verification and verification.has_failed:
        ending = move(stage.back)
    else:
        ending = f"{move(stage.back)} if anything blocks, else {move(stage.onward)}"
    contract = f" and the contract {workspace.in_force.path}" if workspace.in_force.files else ""
    if task := workspace.in_force.task:
        contract += f", which the task {task.rules.path} narrows: a file may change only if both allow it"
    # On a trunk, `task start` would leave the handoff's branch.
    no_task = " Start no task." if uses_tasks(workspace.in_force, workspace.tree) else ""
    return (
        f"Read the handoff {handoff.path}{contract}. Its status is {handoff.status}. {_TASKS[handoff.status]}\n\n"
        f"When you are finished, set {ending}, bring `Next owner` up to date, and add one line to the Decision log: "
        "the date, who you are, and what you decided. If only a person can decide, set `Status: blocked-human` and "
        "say why in that line. Make this one move and no other. Do not commit, merge or push: your step is checked "
        f"and committed for you.{no_task}"
    ) + (f"\n\n{verification.for_reviewer()}" if verification else "")
