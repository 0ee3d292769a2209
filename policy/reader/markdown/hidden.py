"""Blanks out what the rendered page does not show. Every character keeps its place."""

from __future__ import annotations

import re
from collections.abc import Iterator

from activemd.policy.errors import Problem, Source
from activemd.policy.reader.text.marks import says_not_in_force

_SPACES = "[\xa0\u2000-\u200b\u202f\u2060\u3000\ufeff\x0b\x0c]"
_FENCE = r"[ \t>]*(?:[-*+] +|\d{1,9}[.)] +)?(`{3,}(?!.*`)|~{3,})"
_COMMENT = r"`[^`]{0,2000}`|<!--"
_ODD_BULLET = r"^([ \t]*)[•◦▪‣·–](?=[ \t])"


def visible_lines(lines: list[str], path: str, problems: list[Problem]) -> list[str]:
    """The lines without HTML comments and folded archives, and with plain spaces and bullets."""
    shown = [line if line.isascii() else re.sub(_ODD_BULLET, r"\1-", re.sub(_SPACES, " ", line)) for line in lines]
    closers = [number for number, line in enumerate(shown) if "-->" in line][::-1]
    for number in _outside_fences(shown, path, problems):
        if shown[number].startswith("<<<<<<< "):
            fix = "keep one side, and remove the lines <<<<<<<, ======= and >>>>>>>"
            problems.append(Problem("a merge conflict is not resolved", fix, Source(path, number + 1)))
        elif "<!--" in shown[number] and not _blank_comments(shown, number, closers):
            problems.append(Problem("this comment is never closed", "end it with -->", Source(path, number + 1)))
    return _without_folded_archives(shown)


def _outside_fences(lines: list[str], path: str, problems: list[Problem]) -> Iterator[int]:
    """The index of each line outside fences. It reads lazily, so a fence that the caller has blanked opens nothing."""
    fence, opened = "", 0
    for number, line in enumerate(lines):
        if fence:
            fence = "" if _closes(line, fence) else fence
        elif ("```" in line or "~~~" in line) and (found := re.match(_FENCE, line)):
            fence, opened = found[1], number
        else:
            yield number
    if fence and any(line.startswith("##") for line in lines[opened:]):
        message = "this fence is never closed, so it hides the sections below it"
        problems.append(Problem(message, f"end it with {fence[:10]}", Source(path, opened + 1)))


def _closes(line: str, fence: str) -> bool:
    bare = line.strip(" \t>")
    return bare.startswith(fence) and not bare.strip(fence[0])


def _without_folded_archives(lines: list[str]) -> list[str]:
    """Blank each `<details>` whose summary says that it is not in force, up to its closing tag."""
    hiding = False
    for number, line in enumerate(lines):
        if "<summary>" in line and line.lstrip().startswith(("<details", "<summary")):
            hiding = hiding or says_not_in_force(line)
        if hiding:
            lines[number], hiding = "", "</details>" not in line
    return lines


def _blank_comments(lines: list[str], number: int, closers: list[int]) -> bool:
    """Blank the comments that open on one line. False if one starts the line and never ends.

    `closers` holds the indexes of the lines with a `-->`, last first.
    """
    line, done = lines[number], 0
    pieces: list[str] = []
    while closers and closers[-1] <= number:
        closers.pop()
    position = 0
    while found := re.compile(_COMMENT).search(line, position):
        position = found.end()
        if found[0] != "<!--":
            continue
        close = line.find("-->", found.start() + 2)
        if close < 0:
            starts_line = not line[: found.start()].strip(" \t>")
            if not closers or not (starts_line or _same_paragraph(lines, number, closers[-1])):
                lines[number] = "".join(pieces) + line[done:]
                return not starts_line
            _blank_up_to_closer(lines, number + 1, closers[-1])
        position = close + 3 if close >= 0 else len(line)
        pieces += [line[done : found.start()], " " * (position - found.start())]
        done = position
    lines[number] = "".join(pieces) + line[done:]
    return True


def _same_paragraph(lines: list[str], first: int, last: int) -> bool:
    near = last - first < 50 and not lines[first].startswith("|")
    return near and all(line.strip() and not line.startswith("#") for line in lines[first:last])


def _blank_up_to_closer(lines: list[str], first: int, last: int) -> None:
    lines[first:last] = [""] * (last - first)
    cut = lines[last].find("-->") + 3
    lines[last] = " " * cut + lines[last][cut:]
