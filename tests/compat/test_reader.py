"""The reader's old-style names do what they did in the release."""

import pytest

from activemd.policy.reader.blocks import Block
from activemd.policy.reader.contract import log_sections, read_contract, read_logs
from activemd.policy.reader.markdown import read_document
from activemd.policy.reader.path_tokens import path_tokens
from activemd.policy.reader.plan import Plan
from activemd.policy.reader.sentences import Run, runs_of
from activemd.policy.reader.shapes import fence_lines
from activemd.policy.reader.survey import Survey, Where
from activemd.policy.reader.tables import cells
from activemd.policy.reader.tracks import Tracks

TEXT = b"""---
tags: [a]
---
## Phase 1
Status: active
### Allowed files
```text
a/
```
## Status log
| Date | Built |
|---|---|
| 2026-10-18 | x |
"""


def test_a_survey_leads_to_a_plan_and_logs():
    survey = Survey(read_document("ACTIVE.md", TEXT)).whole()
    plan, contract = Plan(survey=survey), read_contract("ACTIVE.md", TEXT)
    assert plan.survey is survey
    assert Tracks(plan).tracks == contract.tracks
    assert read_logs(survey=survey) == contract.logs
    assert [block.line for block in log_sections(survey=survey, role="status_log")] == [10]


def test_a_survey_visits_the_blocks_that_it_is_given():
    survey = Survey(read_document("ACTIVE.md", TEXT))
    survey.visit_all(blocks=survey.document.root.children, where=Where(doubt=1))
    assert [(each.meaning, each.entries[0].pattern) for each in survey.gatherer.listings] == [
        (("allowed", 3, False), "a/")
    ]


def test_info_has_its_five_meanings():
    document = read_document("ACTIVE.md", TEXT)
    fence, table = (block for block in document.root.walk() if block.kind in ("fence", "table"))
    status = Plan(Survey(document).whole()).notes[-1].block
    blocks = [fence, cells(table, table.children[0])[1], document.front[0], fence_lines(fence)[0], status]
    assert [block.info for block in blocks] == ["text", "Built", "[a", "literal", "status"]
    assert all(isinstance(block, Block) for block in blocks)


@pytest.mark.parametrize(
    ("kind", "info", "field", "value"),
    [("fence", "yaml", "language", "yaml"), ("cell", "Path", "column", "Path"), ("item", "literal", "literal", True)],
)
def test_a_block_is_made_with_info(kind, info, field, value):
    block = Block(kind, "a", "", "a", 1, 1, 0, 1, [], 0, (), None, info, (0,))
    assert (block.info, getattr(block, field), block._replace(line=2).offsets) == (info, value, (0,))


def test_a_run_has_a_fate():
    _, run = runs_of(path_tokens("`a.py` and `b.py`", ""))
    assert (type(run), run.paths, run.fate) == (Run, ["a.py", "b.py"], "mentioned")
    run.fate = "listed"
    assert run.role == "listed"
