"""Editor hooks, and the commands that run programs: gates, handoffs and goals.

- `hooks/` answers the events of an agent's host.
- `gates`, `handoffs/` and `goals/` do the work of the commands with those names, and `runner` starts their programs.
- `workflows` tells `status` and the hooks about the active handoff and goal.
- `checkpoint` writes the checkpoint for all of them.
"""

import activemd.compat  # noqa: F401
