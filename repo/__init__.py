"""Talks to git, and keeps the local state under the git folder."""

import activemd.compat  # noqa: F401
