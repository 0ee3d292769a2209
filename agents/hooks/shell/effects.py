"""What a shell command would do that concerns a contract. Only the plain cases: later hooks and CI see the rest."""

from __future__ import annotations

from activemd.agents.hooks.payload import EditedFile, files_in_patch
from activemd.agents.hooks.shell import bypasses
from activemd.agents.hooks.shell.git_command import GitCommand
from activemd.agents.hooks.shell.invocations import Invocation, invocations, resolve_path
from activemd.agents.hooks.shell.parser import Word, make_word

_GIT_OR_READ_ONLY = ("git", "cd", "cat", "echo", "printf", "ls", "export", "set", "")
_REMOTE_MERGES = (["gh", "pr", "merge"], ["glab", "mr", "merge"])


class CommandEffects:
    """The effects of a shell command that starts in `folder`. Raises UnreadableCall if it is past a limit."""

    def __init__(self, command: str, folder: str) -> None:
        self.bypasses: list[tuple[str, str]] = []
        """For each way round the hooks, a path in the repository and a description."""
        self.ok_folders: list[str] = []
        """The folders in which `activemd ok` would run."""
        self.push_folders: list[str] = []
        """The folders in which a push, or a merge on the remote, would run."""
        self.edited_files: list[EditedFile] = []
        """The files that an `apply_patch` would change."""
        self.git: list[GitCommand] = []
        self._written: dict[str, Word] = {}
        self._only_git_so_far = True
        for invocation in invocations(command, folder):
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
        return bool(self.bypasses or self.ok_folders or self.push_folders or self.edited_files or judged)

    def _add(self, invocation: Invocation) -> None:
        program, arguments, folder = invocation.program, invocation.arguments, invocation.folder
        self.bypasses += bypasses.by_changing_files(invocation)
        if {"-h", "--help"}.intersection(arguments[:2]):
            return
        if program == "git":
            self._add_git(GitCommand(invocation, self._written, alone=self._only_git_so_far))
        elif [program, *arguments[:1]] == ["activemd", "ok"]:
            self.ok_folders.append(folder)
        elif bypass := bypasses.by_program(invocation):
            self.bypasses.append((folder, bypass))
        elif [program, *arguments[:2]] in _REMOTE_MERGES:
            self.push_folders.append(folder)
        elif program in ("apply_patch", "applypatch"):
            self.edited_files += files_in_patch(folder, arguments[0] if arguments else invocation.command.input or "")

    def _add_git(self, git: GitCommand) -> None:
        self.git.append(git)
        if bypass := bypasses.by_git(git):
            self.bypasses.append((git.folder, bypass))
        is_push = git.name == "push" or [git.name, *git.operands[:1]] == ["subtree", "push"]
        if is_push and not git.has("-n", "--dry-run"):
            self.push_folders.append(git.folder)

    def _track_written_files(self, invocation: Invocation) -> None:
        """Remember what the script writes to files, since a later `git commit -F` may read one."""
        command = invocation.command
        if invocation.program not in _GIT_OR_READ_ONLY or command.written:
            self._only_git_so_far = False
        for path in command.written:
            text = None if path.appended else command.output
            self._written[resolve_path(invocation.folder, path)] = make_word("", exact=False) if text is None else text
