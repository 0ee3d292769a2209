"""The help of a command's second word."""

import pytest


@pytest.mark.parametrize("words", ["task prune", "gate run", "goal verify", "handoff next"])
def test_an_action_says_what_it_does(blank, words):
    usage, description, *_ = blank.activemd(*words.split(), "--help").out.split("\n\n")
    assert usage.startswith(f"usage: activemd {words}")
    assert description[0].isupper() and description.endswith(".")
