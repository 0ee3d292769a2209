"""The model that every layer shares, and the code that reads and edits users' Markdown. It does no I/O."""

import activemd.compat  # noqa: F401
