"""One module per rule: `check(contract, change)` yields findings. No git, no printing."""

import activemd.compat  # noqa: F401
