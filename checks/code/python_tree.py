"""Parses Python, without crashing or printing. Import this module only once a file gives cause."""

from __future__ import annotations

import ast
import sys
import warnings

from activemd.checks.code.sources import UnreadableSource

TOO_DEEP = "nested too deeply"


def parse(text: str) -> ast.Module:
    """The syntax tree. Raises UnreadableSource for code that this Python cannot parse."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(text)
    except (SyntaxError, ValueError):
        raise UnreadableSource(f"not valid Python {sys.version_info[0]}.{sys.version_info[1]}") from None
    except (RecursionError, MemoryError):
        raise UnreadableSource(TOO_DEEP) from None
