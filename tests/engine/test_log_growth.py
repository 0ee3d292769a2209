"""The shortcut for a growing log gives the contract that a full read gives."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from activemd.engine import log_growth
from activemd.policy.errors import CannotJudge
from activemd.policy.reader.contract import read_contract
from activemd.policy.reader.markdown import document, parser

from support import CONTRACT

RULES = "# ACTIVE\n\n## Frozen scope\n- `données/`\n\n## Allowed files\n- `src/`\n\n"
ABOVE = [
    *["## Status log\n"] * 8,
    "## Decision log\n\nNewest first.\n\n",
    "Status log:\n",
    "### Status log\n",
    "## Gate order\n1. unit: `true`\n\n### Status log\n",
    "## Gate order\n1. unit: `true`\n\nStatus log:\n",
    "## Next step\nGo on.\n\nStatus log:\n",
    "## Goal\nSearch.\n\n### Status log\n",
    "## Commit contract\n### Status log\n",
    "## Frozen scope\n- `db/`\n\nNotes:\nStatus log:\n",
    "## Status log\nSee <!-- this\n",
    "## Status log\n<details>\n<summary>Rows</summary>\n\n",
]
HEADERS = [
    *["| Date | Built |\n|---|---|\n"] * 4,
    "| Gate | Command |\n|---|---|\n",
    "| Phase | Allowed files |\n|:-:|:-:|\n",
    "| Date | Built |\n|---|\n",
    "| Date | Built |\n",
    "Date | Built\n---|---\n",
]
ROWS = [
    *["| 2026-03-02 | a benchmark |"] * 12,
    *(
        "| café | ü |",
        "| lint | `ruff check` |",
        "| 2 | `**` |",
        "| Off | scope |",
        "| Frozen | `src/` |",
        "| a | ~~b |",
    ),
    *("| a <!-- b |", "| a --> b |", "| </details> |", "| <summary>archived</summary> |", "|---|---|", "|", "| | |"),
    *(
        "| a |\r## Allowed files\r- `web/`",
        "| a \0 |",
        "\ufeff| a | b |",
        "| a\u2028b\x0c | \x81 |",
        f"| {'long ' * 30}|",
    ),
    *("", "text", "  | a | b |", "## Allowed files\n- `web/`", "```"),
]
BELOW = [
    *[""] * 6,
    *("\n## Next step\nGo on.\n", "\n## Commit contract\n- Max title length: 100\n", "\n### Phase 2\n", "end -->\n"),
    *("\n<details><summary>Archived</summary>\n\n## Allowed files\n- `old/`\n</details>\n", "\n| a | b |\n", "---\n"),
]


def read(data):
    """What a contract states, without its logs and the lines of its prose. None if it cannot be read."""
    try:
        contract = read_contract("ACTIVE.md", data)
    except CannotJudge:
        return None, None
    return contract, stated(contract)


def stated(contract):
    prose = {"next_step": contract.next_step and contract.next_step.text, "not_enforced": len(contract.not_enforced)}
    return repr(replace(contract, logs=(), **prose)), dict(contract.settings.sources)


def rows_of(contract):
    return [row.cells for log in contract.logs for row in log.rows]


def versions(chance):
    """A contract, and its content after each of a few commits that add to its log."""
    encoding = chance.choice(["utf-8"] * 4 + ["utf-8-sig", "utf-16-le", "cp1252"])
    end = chance.choice(["\n"] * 4 + ["\r\n", "\r"])

    def saved(text, encoding=encoding):
        return text.replace("\n", end).encode(encoding, "replace")

    above, below = saved(RULES + chance.choice(ABOVE) + chance.choice(HEADERS)), saved(chance.choice(BELOW))
    rows = [saved(chance.choice(ROWS[:18]) + "\n", encoding.removesuffix("-sig"))]
    for _ in range(6):
        yield above + b"".join(rows) + below
        row = saved(
            chance.choice(ROWS) + "\n", chance.choice([encoding.removesuffix("-sig")] * 5 + ["cp1252", "utf-8"])
        )
        rows.insert(chance.choice([0, len(rows), len(rows), len(rows) // 2]), row)


def compare_with_full_read(seed):
    """How often the shortcut was taken for this seed's commits."""
    contract, earlier, rows, before, taken = None, None, None, b"", 0
    for data in versions(random.Random(seed)):
        known = rows or (contract and log_growth.last_log_rows(contract))
        grown = known and log_growth.grown_rows(known, before, data)
        rows = grown if grown and (rows or log_growth.is_only_a_log("ACTIVE.md", before, known)) else None
        now, states = read(data)
        if rows:
            taken += 1
            assert states == earlier, (seed, before, data)
            remaining = iter(rows_of(now))
            assert all(row in remaining for row in rows_of(contract)), (seed, before, data)
            assert rows == log_growth.last_log_rows(now), (seed, before, data)
        contract, earlier, before = now, states, data
    return taken


@pytest.mark.parametrize(
    "limits",
    [{}, {"MAX_BYTES": 200, "MAX_LINE_LENGTH": 99}, {"MAX_LINES": 15, "MAX_LINE_LENGTH": 99}, {"MAX_TEXT_LINES": 10}],
    ids=str,
)
def test_the_shortcut_agrees_with_a_full_read(monkeypatch, limits):
    for name, value in limits.items():
        monkeypatch.setattr(document if hasattr(document, name) else parser, name, value)
    assert sum(map(compare_with_full_read, range(100 if limits else 250))) > 5


PROSE = [
    *["## Next step\nGo on.\n\n", "## Next step\nGo on,\nand on.\n\n", "## Goal\nSearch.\n\n", ""] * 3,
    *("## Next step\n<!--\n", "## Next step\n```\n", "## Next step\nFrozen: `web/`\n\n", "- `web/`\n\n"),
    *("## Decision log\n- one\n\n", "## Decision log\n- one\n- two\n\n", "## Notes\n<details><summary>Old</summary>\n"),
]


def test_the_shortcut_for_new_prose_agrees_with_a_full_read():
    taken = 0
    for seed in range(150):
        chance = random.Random(seed)
        known, rows, before, had = None, None, b"", []
        for data in versions(chance):
            data = data.replace(b"- `src/`\n\n", b"- `src/`\n\n" + chance.choice(PROSE).encode())
            rows = known and (rows or log_growth.last_log_rows(known))
            now, states = read(data)
            known, rows = (rows and log_growth.with_new_prose(known, rows, before, data)) or (now, None)
            if rows:
                taken += 1
                assert now, (seed, before, data)
                assert stated(known) == states, (seed, before, data)
                assert not Counter(had) - Counter(rows_of(now)), (seed, before, data)
                assert rows == log_growth.last_log_rows(now), (seed, before, data)
            before, had = data, rows_of(now) if now else []
    assert taken > 20


def test_a_row_that_tells_phases_apart_is_no_mere_growth():
    before = CONTRACT.replace("Phase 2: Fold accents", "Phase 2-Search").encode()
    contract, after = read(before)[0], before + b"| 2026-03-03 | Phase 2-Cart | 1 | x |\n"
    rows = log_growth.last_log_rows(contract)
    assert read(after)[1] != read(before)[1]
    assert log_growth.grown_rows(rows, before, after) is None
    assert log_growth.with_new_prose(contract, rows, before, after) is None
    assert log_growth.grown_rows(rows, before, before + b"| 2026-03-03 | folding | 38/40 | x |\n")


def test_the_audit_sees_the_loss_of_a_row_that_came_with_a_next_step(blank):
    project, row = blank.start(), "| 2026-03-03 | folding | 1 | x |\n"
    project.commit({"ACTIVE.md": CONTRACT.replace("tokenizer", "index") + row})
    project.commit({"ACTIVE.md": CONTRACT.replace("tokenizer", "query") + row + row.replace("1", "2")})
    assert project.judge("audit", "HEAD~2..HEAD").rules == []
    project.commit({"ACTIVE.md": CONTRACT.replace("tokenizer", "page") + row.replace("1", "2")})
    assert project.judge("audit", "HEAD~3..HEAD").rules == ["log"]


def test_the_audit_sees_rules_that_are_decoded_anew(blank):
    contract = CONTRACT.replace("`db/`", "`données/`")
    project = blank.start({"ACTIVE.md": contract})
    project.commit({"ACTIVE.md": contract.encode() + "| 2026-03-03 | café | 1 | x |\n".encode("cp1252")})
    assert project.judge("audit", "HEAD~..HEAD").rules == ["contract"]


def test_the_audit_sees_moved_lines_where_git_gives_no_diff(blank):
    project = blank.start({".gitattributes": "ACTIVE.md -diff\n"})
    swapped = CONTRACT.replace("`db/`", "`x`").replace("`NEWS.md`", "`db/`").replace("`x`", "`NEWS.md`")
    project.commit({"ACTIVE.md": swapped + "| 2026-03-03 | folding | 1 | x |\n"})
    assert project.judge("audit", "HEAD~..HEAD").rules == ["contract"]
