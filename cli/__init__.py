"""Arguments, output formats and the one error boundary."""

import activemd.compat  # noqa: F401
