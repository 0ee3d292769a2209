"""Runs a Pygments lexer under a time limit. Crafted text can cost a lexer quadratic time, or worse."""

from __future__ import annotations

import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NoReturn

from activemd.checks.code.sources import UnreadableSource

if TYPE_CHECKING:
    from pygments.lexer import Lexer

MAX_SECONDS = 2


def numbered_tokens(lexer: Lexer, text: str, last: int = sys.maxsize) -> list[tuple[int, Any, str]]:
    """Each token's line, kind and text, up to line `last`. The lexer must keep leading blank lines."""
    tokens = []
    line, deadline = 1, time.monotonic() + MAX_SECONDS
    with _time_limit() as has_timer:
        for kind, value in lexer.get_tokens(text):
            if line > last:
                break
            if not has_timer and time.monotonic() > deadline:
                _give_up()
            tokens.append((line, kind, value))
            line += value.count("\n")
    return tokens


@contextmanager
def _time_limit() -> Iterator[bool]:
    """Raise after MAX_SECONDS, and yield whether this platform and thread can.

    Only a signal stops `re` inside one match. It counts processor time, so a busy machine gets the same verdict.
    """
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        yield False
        return
    handler = signal.signal(signal.SIGVTALRM, _give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, MAX_SECONDS)
    try:
        yield True
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, handler)


def _give_up(*_: object) -> NoReturn:
    raise UnreadableSource(f"past the limit of {MAX_SECONDS} seconds for lexing one file")
