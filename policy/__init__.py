"""Markdown to frozen dataclasses that remember their line, and the types that every layer shares. No I/O."""

import activemd.compat  # noqa: F401
