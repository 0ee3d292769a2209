import random
import shlex

import pytest

from activemd.policy.commands import joined
from activemd.policy.wording import shell_word


def test_only_commands_that_differ_in_their_paths_are_joined():
    fixes = [
        "git a -- x && git b 1 -- x | git c",
        "leave x -- y",
        "git a -- y && git b 1 -- x y | git c",
        "git b 2 -- z",
    ]
    assert joined(fixes) == ["git a -- x y && git b 1 -- x y | git c", "leave x -- y", "git b 2 -- z"]


@pytest.mark.parametrize("seed", range(50))
def test_paths_stay_whole_whatever_they_hold(seed):
    rng = random.Random(seed)
    pieces = ["a", "ä", " ", "'", '"', " -- ", " && ", "|", "#", "$(", "\\"]
    paths = list(dict.fromkeys("".join(rng.choices(pieces, k=4)) for _ in range(3)))
    (command,) = joined(f"git add -- {shell_word(path)} && git diff -- {shell_word(path)}" for path in paths)
    assert shlex.split(command) == ["git", "add", "--", *paths, "&&", "git", "diff", "--", *paths]
