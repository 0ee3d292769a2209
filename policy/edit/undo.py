"""Takes one edit back out of a file that has been edited again since."""

from __future__ import annotations

from difflib import SequenceMatcher

from activemd.policy.text import decode


def undo_edit(before: bytes, after: bytes, present: bytes) -> bytes | None:
    """`present` without the edit from `before` to `after`. None if a later edit has touched the same lines."""
    if present == after:
        return before
    old, new, now = decode(before), decode(after), decode(present)
    if not (old and new and now):
        return None
    old_lines, new_lines, lines = (each.text.splitlines(keepends=True) for each in (old, new, now))
    kept = SequenceMatcher(None, new_lines, lines).get_matching_blocks()
    for kind, start, stop, old_start, old_stop in reversed(SequenceMatcher(None, new_lines, old_lines).get_opcodes()):
        if kind != "equal":
            shift = next((each.b - each.a for each in kept if each.a <= start and stop <= each.a + each.size), None)
            if shift is None:
                return None
            lines[start + shift : stop + shift] = old_lines[old_start:old_stop]
    try:
        return now.encode("".join(lines))
    except UnicodeEncodeError:
        return None
