"""Editor hooks, and the runners of gates, handoffs and goals."""

import activemd.compat  # noqa: F401
