"""Reads and writes the OK trailer: `User-OK: scope, size `a/path` @1a2b3c4 - reason approved-by=Ann sig=v1:...`.

The tags between the reason and the signature are part of the reason to older versions, so these accept the line too.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from activemd.policy.change import FileChange
from activemd.policy.discovery import is_checkpoint
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.finding import Finding
from activemd.policy.paths import PathList
from activemd.policy.rules import EVERYDAY_RULES, RULES
from activemd.policy.task_files import is_task_checkpoint
from activemd.policy.wording import clip, closest, printable
from activemd.policy.words.commits import BETWEEN_RULES, PLACEHOLDER_REASONS

_TOKEN = r"[\s,;()+&]*(?:`([^`]+)`|@(\w*)|(-+(?=\s|$)|[–—:])|([^\s,;()+&`@–—:]+)|(.)|$)"
_SIGNATURE = r"(?<!\S)sig=(v\d+:\S*)$"
_TAGS = r"(.*?)(?: approved-by=([^=]+?))?(?: change=([0-9a-f]{24}))?(?: nonce=([0-9a-f]{8}))?"

MOST_FILES = 200
"""The most paths that a stored grant or request lists."""
UNUSED = "unused OK"
"""The `key` of the `override` finding for an `UnusedOk`."""


class MalformedOk(ValueError):
    """Says what is wrong with an OK."""


class UnusedOk(Problem):
    """Why an OK that was valid once approves nothing now. That alone does not fail a change."""


class LostCommit(UnusedOk):
    """The commit that the OK names is gone, and no earlier commit has its content."""


class SpentSignature(UnusedOk):
    """The target's history holds a signature for the same statement."""


class Ok(NamedTuple):
    """A person's permission to break some rules. `paths` narrow it."""

    rules: tuple[str, ...]
    reason: str
    paths: tuple[str, ...] = ()
    commit: str | None = None
    """The earlier commit that it approves, as written."""
    signature: str | None = None
    person: str | None = None
    """The name of who gave it."""
    change: str | None = None
    """The name of the earlier commit's content, which finds that commit after a rebase."""
    nonce: str | None = None
    """Makes a signed statement differ from an earlier one for the same change and reason."""
    limited_to: frozenset[str] | None = None
    """The only paths that it covers, where a squash quotes it. No line states these."""

    @property
    def tagged_reason(self) -> str:
        """All that stands between the dash and the signature."""
        tags = {"approved-by": self.person, "change": self.change, "nonce": self.nonce}
        return self.reason + "".join(f" {name}={value}" for name, value in tags.items() if value)

    def names(self, rule: str) -> bool:
        """Whether the OK names this rule, or all rules."""
        return rule in self.rules or "all" in self.rules

    def covered(self, findings: Iterable[Finding]) -> set[Finding]:
        """The findings that this OK waives."""
        named = {finding for finding in findings if self.names(finding.rule)}
        if self.limited_to is not None:
            named = {f for f in named if (f.path in self.limited_to if f.path else self.limited_to)}
        if not self.paths:
            return named
        paths = PathList.of(self.paths, Source("the commit message"))
        return {f for f in named if (f.rule in self.rules if f.path is None else paths.match(f.path))}

    def line(self, key: str) -> str:
        """The OK as a trailer with this key."""
        narrowed = "".join(f" `{path}`" for path in self.paths) + (f" @{self.commit}" if self.commit else "")
        signed = f" sig={self.signature}" if self.signature else ""
        return f"{key}: {', '.join(self.rules)}{narrowed} - {self.tagged_reason}{signed}"


def written_name(name: str) -> str | None:
    """A person's name as an OK holds it: on one line, and with nothing that could be read as a tag."""
    return printable(" ".join(name.split())).replace("=", r"\x3d") or None


def read_ok(value: str) -> Ok:
    """Read what follows the trailer's colon. Raises MalformedOk."""
    signature = re.search(_SIGNATURE, value)
    rules, paths, commits, text = _parts(value[: signature.start()] if signature else value)
    if len(commits) > 1 or (commits and not re.fullmatch("[0-9a-f]{7,64}", commits[0])):
        raise MalformedOk("must name one commit after @, by at least 7 characters of its id")
    tagged = re.fullmatch(_TAGS, text)
    assert tagged
    reason, person, change, nonce = tagged.groups()
    ok = Ok(tuple(dict.fromkeys(rules)), reason, tuple(paths), commits[0] if commits else None)
    validate(ok)
    return ok._replace(signature=signature[1] if signature else None, person=person, change=change, nonce=nonce)


def well_formed_oks(values: Iterable[str]) -> Iterator[Ok]:
    """Read trailers' values, and skip those that are malformed."""
    for value in values:
        with suppress(MalformedOk):
            yield read_ok(value)


def _parts(value: str) -> tuple[list[str], list[str], list[str], str]:
    """Split a trailer's value into rules, paths, commit ids and the reason."""
    rules: list[str] = []
    paths: list[str] = []
    commits: list[str] = []
    for token in re.finditer(_TOKEN, value):
        path, commit, dash, word, stray = token.groups()
        if dash:
            return rules, paths, commits, " ".join(value[token.end() :].split())
        if stray:
            raise MalformedOk("has a backtick that is not closed")
        if path:
            (rules if path in RULES and path not in EVERYDAY_RULES and not rules else paths).append(path)
        elif commit is not None:
            commits.append(commit.lower())
        elif word and word.lower() not in BETWEEN_RULES:
            rules.append(word.lower())
    return rules, paths, commits, ""


def validate(ok: Ok) -> None:
    """Raise MalformedOk unless the OK has known rules, a real reason and usable paths."""
    if not ok.rules:
        raise MalformedOk("names no rule")
    for rule in ok.rules:
        if rule != "all" and rule not in RULES:
            raise MalformedOk(f'names the unknown rule "{clip(rule, 40)}" ({_hint_for(rule)})')
    if not ok.reason:
        raise MalformedOk("gives no reason")
    if _is_placeholder(ok.reason):
        raise MalformedOk(f'has the placeholder "{clip(ok.reason, 40)}" for a reason')
    try:
        PathList.of(ok.paths, Source("the commit message"))
    except CannotJudge as error:
        raise MalformedOk(f"has a bad path: {error.problems[0].message}") from None


def _hint_for(unknown_rule: str) -> str:
    near = closest(unknown_rule[:40], RULES, 0.6)
    return f"did you mean {near}?" if near else "a dash goes before the reason"


def _is_placeholder(reason: str) -> bool:
    words = " ".join(re.findall(r"[^\W_]+", reason.lower()))
    too_short = len(words) < (3 if words.isascii() else 1)
    return too_short or words in PLACEHOLDER_REASONS or bool(re.fullmatch(r"<[^<>]*>|\[[^\[\]]*\]|\{[^{}]*\}", reason))


def is_any_checkpoint(path: str) -> bool:
    """Whether the path is that of the standing checkpoint or of a task's."""
    return is_checkpoint(path) or is_task_checkpoint(path)


class ChangedFile(NamedTuple):
    """A path with its mode and blob id before and after a change. They are empty where there is no file."""

    path: str
    old_mode: str
    old_id: str
    new_mode: str
    new_id: str


class Content(NamedTuple):
    """What an OK binds to in a change, in a form that can be stored. `files` is None if there are too many to list."""

    digest: str
    files: tuple[ChangedFile, ...] | None

    @property
    def paths(self) -> frozenset[str]:
        return frozenset(file.path for file in self.files or ())

    @classmethod
    def of(cls, files: Iterable[ChangedFile]) -> "Content":
        import hashlib
        import json

        listed = tuple(sorted(files))
        return cls(
            hashlib.sha256(json.dumps(listed).encode()).hexdigest(), listed if len(listed) <= MOST_FILES else None
        )

    @classmethod
    def read(cls, stored: Any) -> "Content | None":
        """Read it back from JSON. Raises TypeError or ValueError if it is damaged."""
        if stored is None:
            return None
        digest, files = stored
        return cls(str(digest), None if files is None else tuple(ChangedFile(*map(str, file)) for file in files))


def bound_files(
    ok: Ok, files: Iterable[FileChange], is_left_out: Callable[[str], bool] = is_any_checkpoint
) -> list[ChangedFile]:
    """The files that an OK binds to.

    An edit to a checkpoint is left out unless the OK names that rule, because the checkpoint is refreshed between the
    OK and the commit.
    """
    if not ok.names("checkpoint"):
        files = (file for file in files if not (file.old and file.new and is_left_out(file.path)))
    return [ChangedFile(file.path, *(file.old or ("", "")), *(file.new or ("", ""))) for file in files]


def statement_for(ok: Ok, content: Content) -> bytes:
    """The bytes that a signature covers. This is format 1, which stored signatures depend on.

    It holds no commit id, so it survives a rebase.
    """
    import json

    return json.dumps(["activemd-ok", 1, sorted(ok.rules), sorted(ok.paths), ok.tagged_reason, content.digest]).encode()


def signed_statement(ok: Ok, files: Iterable[FileChange]) -> bytes:
    """The bytes that a new signature for a change of these files covers."""
    return statement_for(ok, Content.of(bound_files(ok, files)))


def valid_statements(ok: Ok, files: Sequence[FileChange]) -> list[bytes]:
    """The statements that stand for this change. Older versions also signed the edit of a task's checkpoint."""
    older = statement_for(ok, Content.of(bound_files(ok, files, is_checkpoint)))
    return list(dict.fromkeys([signed_statement(ok, files), older]))
