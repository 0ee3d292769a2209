"""Telling a coding agent's shell from a person's, by its environment variables."""

from __future__ import annotations

from collections.abc import Mapping

from activemd.policy.hosts import HOSTS

VARIABLES = (*(host.shell_variable for host in HOSTS.values()), "AI_AGENT")
"""Each host's own variable, and one that several agents set."""


def agent_variable(environment: Mapping[str, str]) -> str | None:
    """The variable that marks this as an agent's shell, if one does."""
    return next((name for name in VARIABLES if environment.get(name)), None)
