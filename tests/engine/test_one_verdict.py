"""Over random histories, the commit hook and an audit of that one commit agree."""

import random

import pytest

from server_support import seeds
from support import CONTRACT, TITLE, approved, checkpoint, with_settings

CONTENTS = {
    "ACTIVE.md": [
        CONTRACT,
        CONTRACT + "| 2026-03-03 | mehr | 12/12 | none |\n",
        CONTRACT.replace("shop/search/", "shop/"),
        CONTRACT.replace("Current phase: 2", "Current phase: 1"),
        CONTRACT.replace("Current phase: 2", "Current phase: done"),
        with_settings("Max files: 1", "Checkpoint max commits: 2"),
    ],
    "SESSION_CHECKPOINT.md": [checkpoint(), checkpoint(updated="2020-01-01"), checkpoint(updated=None), None],
    "shop/cart/total.py": ["SHIPPING = 5\n", "SHIPPING = 0\n", None],
    "shop/search/tokens.py": ["def a():\n    pass\n", "def a():\n    pass  # TODO: b\n", None],
    "shop/search/tokens/__init__.py": ["A = 1\n", None],
    "tests/old.py": ["from shop.cart.total import *\n", "B = 2\n", None],
    "tests/plan-v2.md": ["# Plan\n", None],
    "db/001.sql": ["select 1;\n", "select 2;\n", None],
    "bench/run.sh": ["true\n", None],
}
MESSAGES = [TITLE] * 5 + [
    "oops",
    approved("scope"),
    approved("contract"),
    approved("all"),
    f"{TITLE}\n\nUser-OK: scope",
]


def edit(project, rng, most):
    files = {name: rng.choice(CONTENTS[name]) for name in rng.sample(sorted(CONTENTS), rng.randint(0, most))}
    project.stage({name: text for name, text in files.items() if text is not None or (project.path / name).exists()})


def start_merge(project, rng):
    project.git("switch", "-q", "--detach")
    edit(project, rng, 2)
    side = project.commit({}, rng.choice(MESSAGES))
    project.git("switch", "-q", "-")
    project.git("merge", "--no-ff", "--no-commit", side)


def essence(verdict):
    listed = [
        (kind, f["rule"], f["severity"], f["path"], f["line"])
        for kind in ("findings", "waived")
        for f in verdict.report[kind]
    ]
    return verdict.code, sorted(listed, key=str)


@pytest.mark.parametrize("seed", seeds(4))
def test_hook_and_audit_agree(project, seed):
    rng, codes = random.Random(seed), set()
    if seed % 2:
        project.git("switch", "-qc", "work")
    for _ in range(14):
        if rng.random() < 0.15:
            start_merge(project, rng)
        edit(project, rng, 3)
        message = rng.choice(MESSAGES)
        hook = project.check(None, message)
        project.commit({}, message)
        assert essence(project.judge("audit", "HEAD")) == essence(hook), project.git("log", "--stat", "--graph")
        codes.add(hook.code)
    assert codes == {0, 1}
