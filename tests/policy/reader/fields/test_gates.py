"""Ways to write the gate order."""

import pytest

from reading import ALLOWED, read, read_with_scope


@pytest.mark.parametrize(
    "section",
    [
        "Run them in order.\n\n1. unit: `pytest | tee x` (timeout 2m)\n2. Smoke (by hand)\n"
        "3. full (optional): `make all`",
        "- **unit** — `pytest | tee x`, timeout: 120 s\n- Smoke: open `/health`\n- Optional full: make all",
        "| # | Gate | Befehl | Pflicht | Timeout |\n|-|-|-|-|-|\n| 1 | unit | `pytest \\| tee x` | ja | 2 min |\n"
        "| 2 | Smoke | — | ja | |\n| 3 | full | make all | nein | — |",
        "1. unit\n   - Command: `pytest | tee x`\n   - Timeout: 2m\n2. Smoke\n3. full (optional)\n"
        "   ```sh\n   make all\n   ```",
    ],
)
def test_gates(section):
    contract = read_with_scope(f"## Gate-Reihenfolge\n{section}\n## Commit contract\n- Gates before commit: UNIT\n")
    assert [(gate.name, gate.command, gate.required, gate.timeout) for gate in contract.gates] == [
        ("unit", "pytest | tee x", True, 120),
        ("Smoke", "", True, None),
        ("full", "make all", False, None),
    ]
    assert contract.settings.gates_before_commit == ("unit",)


def test_gates_with_only_names_or_only_commands():
    assert [gate[:2] for gate in read_with_scope("## Gates\nunit → smoke\n").gates] == [("unit", ""), ("smoke", "")]
    found = read_with_scope("## Gates\n```sh\nmake a\nmake b\n```\n").gates
    assert [gate[:2] for gate in found] == [("make", "make a"), ("make b", "make b")]


def test_a_gate_has_all_of_its_commands_and_no_description():
    text = "## Gates\n- lint: `ruff` and `mypy .`\n\n| Gate | Proof |\n|-|-|\n| G1 | `unit` tests that cover it |\n"
    assert [gate.command for gate in read(ALLOWED + text).gates] == ["ruff && mypy .", ""]
