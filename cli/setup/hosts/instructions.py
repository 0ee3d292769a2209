"""The files that agents read by themselves: our block in AGENTS.md, and the imports that lead to it."""

from __future__ import annotations

import re
from pathlib import Path

from activemd.policy.hosts import HOSTS, HostFile

BYTES_ALL_HOSTS_READ = min(host.agents_file_limit for host in HOSTS.values() if host.agents_file_limit)
"""Our block must end within this many bytes of AGENTS.md."""
_START, _END = "<!-- activemd:start -->", "<!-- activemd:end -->"


def with_block(text: str) -> str:
    """AGENTS.md with our block: last, or first if a host would not read that far. An existing block keeps its text."""
    end = block_end(text)
    if end is not None and end <= BYTES_ALL_HOSTS_READ:
        return text
    eol = _line_end(text)
    block = f"{_START}\n{_instructions()}{_END}\n".replace("\n", eol)
    if found := _find_block(text):
        block, text = found[0].rstrip() + eol, text[: found.start()] + text[found.end() :]
    appended = _appended(text, block)
    if len(appended.encode()) <= BYTES_ALL_HOSTS_READ:
        return appended
    front_matter = re.match(r"---\r?\n(?:.*\n){0,100}?---\r?\n", text)
    at = front_matter.end() if front_matter else 0
    return text[:at] + block + eol + text[at:]


def block_end(text: str) -> int | None:
    """The byte offset at which our block ends, or None if the text has none."""
    found = _find_block(text)
    return len(text[: found.end()].encode()) if found else None


def with_import(text: str, line: str) -> str:
    """An instruction file with `line` added, unless it imports AGENTS.md already."""
    return text if has_import(text) else _appended(text, line + _line_end(text))


def has_import(text: str) -> bool:
    """Whether the text imports AGENTS.md. A mention in a code block or in backticks does not."""
    prose = re.sub(r"(?ms)^ *```.*?(?:^ *```|\Z)|`[^`\n]*`", "", text)
    return bool(re.search(r"(?<!\S)@(?:\./)?AGENTS\.md\b", prose))


def with_rule(text: str, rule: HostFile) -> str:
    """A host's rule file with our instructions. One that has any text stays as it is."""
    return text or f"{rule.header}{_instructions()}{rule.footer}"


def _find_block(text: str) -> re.Match[str] | None:
    start = text.rfind(_START, 0, max(text.rfind(_END), 0))
    return re.compile(rf"(?s).*?{_END}(?:\r?\n)?").match(text, start) if start >= 0 else None


def _appended(text: str, lines: str) -> str:
    eol = _line_end(text)
    gap = "" if not text or text.endswith(eol * 2) else eol if text.endswith("\n") else eol * 2
    return text + gap + lines


def _line_end(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _instructions() -> str:
    return (Path(__file__).parent.parent / "templates" / "agents.md").read_text("utf-8")
