"""One module per rule: `check(contract, change)` yields findings. No git, no printing.

`registry` finds a rule's module, and `code/` holds the analysis of source code that the content rules share.
"""

import activemd.compat  # noqa: F401
