"""A commit message, as git will store it."""

import re
from typing import NamedTuple

_SCISSORS = " ------------------------ >8 ------------------------"
_AUTO_COMMENT_CHARACTERS = "#;@!$%^&|:"


class Message(NamedTuple):
    title: str
    body: tuple[str, ...] = ()

    def trailers(self, key: str) -> list[str]:
        """The values of `key:` at the start of any body line. An indented line continues the one above."""
        start = re.compile(rf"{re.escape(key)}[ \t]*:(.*)", re.IGNORECASE)
        values: list[list[str]] = []
        open_value = False
        for line in self.body:
            if found := start.match(line):
                values.append([found[1].strip()])
                open_value = True
            elif open_value and line[:1] in (" ", "\t"):
                values[-1].append(line.strip())
            else:
                open_value = False
        return [" ".join(parts).strip() for parts in values]


def read_message(text: str, comment: str | None = None) -> Message:
    """Split a message into title and body, without the comments and the diff that git will strip.

    `comment` is the prefix of comment lines, `auto`, or None if git strips none.
    """
    lines = [line.rstrip() for line in text.removeprefix("\ufeff").split("\n")]
    if comment == "auto":
        comment = _chosen_comment(lines)
    cut = next((index for index, line in enumerate(lines) if _is_scissors(line)), len(lines))
    kept = [line for line in lines[:cut] if not (comment and line.startswith(comment))]
    first = next((index for index, line in enumerate(kept) if line), None)
    return Message("") if first is None else Message(kept[first].strip(), tuple(kept[first + 1 :]))


def has_scissors(text: str) -> bool:
    """Whether the text has the line below which `git commit -v` puts the diff."""
    return any(_is_scissors(line.rstrip()) for line in text.split("\n"))


def _is_scissors(line: str) -> bool:
    return line.endswith(_SCISSORS) and " " not in line[: -len(_SCISSORS)]


def _chosen_comment(lines: list[str]) -> str:
    """The comment character that `core.commentChar=auto` chose. Git's own help text ends the file with it."""
    last = next(filter(_is_scissors, lines), None) or next(filter(None, reversed(lines)), "#")
    return last[0] if last[0] in _AUTO_COMMENT_CHARACTERS else "#"
