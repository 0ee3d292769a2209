"""Chooses the contract in force, runs the checks, applies overrides and walks a range."""

import activemd.compat  # noqa: F401
