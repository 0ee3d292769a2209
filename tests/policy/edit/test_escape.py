"""No value breaks out of the field or cell that it is written into."""

import random

from activemd.policy.edit.checkpoint import set_checkpoint_fields
from activemd.policy.edit.log import add_log_row
from activemd.policy.reader.checkpoint import read_checkpoint
from activemd.policy.reader.contract import read_contract

LISTS = "## Allowed files\n### Phase 1: Messen{}\n- `a/`\n### Phase 2: Fix{}\n- `b/`\n"
PLAIN = LISTS.format("", "")


def test_any_value_stays_a_value():
    rng = random.Random(3)
    pieces = [
        "|",
        "\\",
        "`",
        "\n",
        "# ",
        "<!--",
        "-->",
        "~~",
        "- ",
        "1. ",
        "```",
        "ä",
        " ",
        '"',
        "---",
        " · Branch: x",
        "*",
    ]
    forms = ["| Field | Value |\n|-|-|\n| next_action | x |\n| branch | b |\n", "Next step: x\nBranch: b\n"]
    forms += ["## Next step\nx\n## Branch\nb\n", "---\nnext_action: x\nbranch: b\n---\n"]
    contract = f"Current phase: 1\n## Status log\n| Date | Built |\n|-|-|\n{PLAIN}".encode()
    for _ in range(150):
        value = "".join(rng.choices(pieces, k=rng.randint(1, 5))) + "ß"
        found = read_checkpoint(
            "C.md", set_checkpoint_fields("C.md", rng.choice(forms).encode(), {"next_action": value})
        )
        assert (found.fields["next_action"].text[-1], found.branch) == ("ß", "b"), value
        (log,) = read_contract("A.md", add_log_row("A.md", contract, {"built": value})).logs
        assert [(len(row.cells), row.cells[1][-1]) for row in log.rows] == [(2, "ß")], value
