"""Commits exact contents for a few paths, whatever else the index and the working tree hold."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from activemd.policy.change import Change
from activemd.policy.errors import CannotJudge, Problem
from activemd.policy.message import read_message
from activemd.policy.records import replace
from activemd.policy.tree import Entry
from activemd.repo import changes, history, porcelain, scratch_index
from activemd.repo.git import Git, as_bytes, as_text
from activemd.repo.history import Commit
from activemd.repo.trees import StoredTree

Entries = Mapping[str, Entry | None]
"""What is to stand at each path. None is no file."""

_OPERATIONS = {
    "rebase-apply/applying": "am",
    "rebase-apply": "rebase",
    "rebase-merge": "rebase",
    "MERGE_HEAD": "merge",
    "REVERT_HEAD": "revert",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "sequencer": "cherry-pick",
}


def require_no_operation(git: Git, *, may_rebase: bool = False) -> None:
    """Raise CannotJudge if a merge, a rebase or the like has stopped half-way in this checkout."""
    for marker, command in _OPERATIONS.items():
        if (git.git_dir / marker).exists() and not (may_rebase and command in ("rebase", "am")):
            fix = f"finish it there with `git {command} --continue`, or give it up with `git {command} --abort`"
            raise CannotJudge(Problem(f"a git {command} is in progress in {git.root}", fix))


def store(git: Git, data: bytes, *, path: str | None = None, like: Entry | None = None) -> Entry:
    """Store a file's content, with the mode of `like`. With `path`, git converts it as it would that file on disk."""
    options = ("-w", "--stdin", f"--path={path}" if path else "--no-filters")
    blob = git.run("-c", "core.safecrlf=false", "hash-object", *options, stdin=data).decode().strip()
    return Entry(like.mode if like else "100644", blob)


def staged_entries(git: Git, paths: Iterable[str]) -> dict[str, Entry | None]:
    """What the index has at these paths."""
    found: dict[str, Entry | None] = dict.fromkeys(paths)
    for (_, mode, blob, _), path in _index_records(git, found):
        found[path] = Entry(mode, blob)
    return found


def set_staged(git: Git, entries: Entries, settings: Sequence[str] = ()) -> None:
    """Put entries into the index. One that a sparse checkout leaves out stays left out."""
    kept = [path for path, entry in entries.items() if entry]
    sparse = [path for fields, path in _index_records(git, kept) if fields[0] == "S"]
    gone = Entry("0", "0" * len(git.empty_tree))
    lines = "".join(f"{' '.join(entry or gone)}\t{path}\0" for path, entry in entries.items())
    git.run(*settings, "update-index", "-z", "--index-info", stdin=as_bytes(lines))
    if sparse:
        git.run(*settings, "update-index", "--skip-worktree", "--", *sparse)
    git.ask(*settings, "update-index", "-q", "--refresh")


def planned_change(git: Git, head: Commit, branch: str | None, entries: Entries) -> Change:
    """The change that a commit of these entries would be on a branch. It needs no checkout of `head`."""
    with _index_of(git, head, entries):
        after = StoredTree(git, git.run(*scratch_index.NO_SPLIT_INDEX, "write-tree").decode().strip())
    empty, identity = changes.proposal(git, head, ()), git.ask("var", "GIT_AUTHOR_IDENT")
    author = history.read_identity(identity) if identity else empty.author
    return replace(empty, files=changes.between(git, head.tree, after.id), after=after, author=author, branch=branch)


@contextmanager
def committed(git: Git, head: Commit, entries: Entries, message: str, staged: Entries) -> Iterator[Commit]:
    """Commit the entries on top of `head`, through the user's hooks. `staged` is what the index has afterwards.

    If the commit or the block fails, the branch and the index are put back.
    """
    before, made = staged_entries(git, staged), None
    try:
        set_staged(git, staged)
        with _index_of(git, head, entries):
            if history.resolve(git, "HEAD") != head.id:
                raise CannotJudge(Problem("another commit was made meanwhile", "run the command again"))
            porcelain.commit_in_terminal(git, None, message)
        made = history.commits(git, "-1", "HEAD")[0]
        yield made
    except BaseException:
        # Ctrl-C may come after git has moved the branch, during the post-commit hook.
        last = made or history.head(git)
        if last and last.parents == (head.id,) and (made or read_message(message).title in last.message.title):
            git.run("update-ref", "-m", "activemd: commit taken back", "HEAD", head.id, last.id)
        _replace_staged(git, staged, before)
        raise
    # A hook may have staged more, such as a formatter's result.
    files = changes.between(git, head.tree, made.tree)
    _replace_staged(git, {f.path: entries.get(f.path, f.old) for f in files}, {f.path: f.new for f in files})


def _replace_staged(git: Git, old: Entries, new: Entries) -> None:
    """Set the `new` entry at each path where the index still has the `old` one."""
    present = staged_entries(git, (path for path in new if old[path] != new[path]))
    if wanted := {path: new[path] for path, entry in present.items() if entry == old[path]}:
        set_staged(git, wanted)


@contextmanager
def _index_of(git: Git, head: Commit, entries: Entries) -> Iterator[None]:
    """Give git an index that holds a commit's files and these entries."""
    # Starting from a copy keeps what git knows about the files on disk, so it need not read them all.
    with scratch_index.copied_index(git):
        git.run(*scratch_index.NO_SPLIT_INDEX, "read-tree", "--reset", "--no-recurse-submodules", head.tree)
        set_staged(git, entries, scratch_index.NO_SPLIT_INDEX)
        yield


def _index_records(git: Git, paths: Iterable[str]) -> Iterator[tuple[list[str], str]]:
    """The flag, mode, id and stage of each of these paths that the index has."""
    specs = [f":(top,literal){path}" for path in paths]
    listed = as_text(git.run("ls-files", "-z", "-t", "--stage", "--", *specs)) if specs else ""
    for fields, _, path in (record.partition("\t") for record in listed.split("\0") if record):
        yield fields.split(), path
