"""What a shell command would do that concerns a contract. Only the plain cases: later hooks and CI see the rest."""

from __future__ import annotations

from collections.abc import Iterable

from activemd.agents.hooks.payload import EditedFile, files_in_patch
from activemd.agents.hooks.shell import bypasses, file_changes, front_ends
from activemd.agents.hooks.shell.file_changes import PlannedChange
from activemd.agents.hooks.shell.git_command import GitCommand
from activemd.agents.hooks.shell.invocations import Invocation, invocations, resolve_path
from activemd.agents.hooks.shell.syntax import Word, make_word
from activemd.agents.hooks.shell.variables import UNKNOWN

_GIT_OR_READ_ONLY = ("git", "cd", "cat", "echo", "printf", "ls", "export", "set", "")
_PERSONS_COMMANDS = ("ok", "task allow", "gate confirm", "goal pause")


class CommandEffects:
    """The effects of a shell command that starts in `folder`. Raises UnreadableCall if it is past a limit."""

    def __init__(self, command: str, folder: str, *, powershell: bool = False) -> None:
        self.bypasses: list[tuple[str, str]] = []
        """For each way round the hooks, a path in the repository and a description."""
        self.ok_folders: list[str] = []
        """The folders in which a command would run that only a person may give."""
        self.persons_command = ""
        self.push_folders: list[str] = []
        """The folders in which a push, or a merge on the remote, would run."""
        self.merges_on_remote = False
        self.wiring_changes: list[PlannedChange] = []
        """The changes to files that, by their names, may be what runs us."""
        self.edited_files: list[EditedFile] = []
        """The files that an `apply_patch` would change."""
        self.git: list[GitCommand] = []
        self._written: dict[str, Word] = {}
        self._only_git_so_far = True
        for invocation in invocations(command, folder, powershell=powershell):
            self._add(invocation)
            self._track_written_files(invocation)

    def git_commands(self, *names: str) -> list[GitCommand]:
        """The calls of these git sub-commands."""
        return [git for git in self.git if git.name in names]

    @property
    def may_commit(self) -> bool:
        """Whether one of its git commands can make a commit."""
        return any(git.name != "push" for git in self.git_commands(*bypasses.COMMANDS_WITH_HOOKS))

    def need_judging(self, *, git_hooks_run: bool) -> bool:
        """Whether the command could be denied. A commit is left to git's hooks where they run."""
        judged = self.git_commands("merge", "pull", *(() if git_hooks_run else ("commit",)))
        return any((self.bypasses, self.wiring_changes, self.ok_folders, self.push_folders, self.edited_files, judged))

    def _add(self, invocation: Invocation) -> None:
        program, arguments, folder = invocation.program, invocation.arguments, invocation.folder
        self._add_changes(file_changes.by_program(invocation))
        if {"-h", "--help"}.intersection(arguments[: 3 if program == "activemd" else 2]):
            return
        if program == "git":
            self._add_git(GitCommand(invocation, self._written, alone=self._only_git_so_far))
        elif program == "activemd" and (name := _persons_command(arguments)):
            self.ok_folders.append(folder)
            self.persons_command = f"activemd {name}"
        elif bypass := bypasses.by_program(invocation):
            self.bypasses.append((folder, bypass))
        elif (merges := front_ends.merges_on_remote(program, arguments)) or front_ends.pushes(program, arguments):
            self.merges_on_remote |= merges
            self.push_folders.append(_front_end_folder(invocation))
        elif program in ("apply_patch", "applypatch"):
            self.edited_files += files_in_patch(folder, arguments[0] if arguments else invocation.command.input or "")

    def _add_git(self, git: GitCommand) -> None:
        self.git.append(git)
        if bypass := bypasses.by_git(git):
            self.bypasses.append((git.folder, bypass))
        self._add_changes(file_changes.by_git(git))
        if front_ends.pushes("git", [git.name, *git.operands]) and not git.has("-n", "--dry-run", "-h", "--help"):
            self.push_folders.append(git.folder)

    def _add_changes(self, changes: Iterable[PlannedChange]) -> None:
        for change in changes:
            if bypass := bypasses.by_changing_file(change):
                self.bypasses.append((change.path, bypass))
            elif change.may_be_wiring:
                self.wiring_changes.append(change)

    def _track_written_files(self, invocation: Invocation) -> None:
        """Remember what the script writes to files, since a later `git commit -F` may read one."""
        command, folder = invocation.command, invocation.folder
        is_read_only = invocation.program in _GIT_OR_READ_ONLY or command.output is not None
        self._only_git_so_far &= is_read_only and not command.written
        # Any other program may write the files that it names.
        for path in () if is_read_only else invocation.arguments:
            self._written[resolve_path(folder, path)] = UNKNOWN
        for path in command.written:
            self._written[resolve_path(folder, path)] = (None if path.appended else command.output) or UNKNOWN
        if invocation.program == "tee" and len(invocation.arguments) == 1:
            self._written[resolve_path(folder, invocation.arguments[0])] = command.input or UNKNOWN


def _persons_command(arguments: list[Word]) -> str | None:
    return next((name for name in _PERSONS_COMMANDS if arguments[: len(name.split())] == name.split()), None)


def _front_end_folder(invocation: Invocation) -> str:
    """The folder that a front end works in, which an option may name."""
    options, rest = front_ends.FOLDER_OPTIONS.get(invocation.program, ()), iter(invocation.arguments)
    for word in rest:
        option, sign, attached = word.partition("=")
        if option in options:
            return resolve_path(invocation.folder, make_word(attached, exact=word.exact) if sign else next(rest, word))
    return invocation.folder
