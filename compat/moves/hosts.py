"""One part of the table of moves."""

MODULES: dict[str, str] = {}

NAMES: dict[str, dict[str, str]] = {}
