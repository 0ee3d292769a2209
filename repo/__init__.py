"""The only code that talks to git, and the local state kept under the git folder."""

import activemd.compat  # noqa: F401
