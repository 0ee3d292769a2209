"""The scan notes what each block states, before anything is decided about what counts."""

from activemd.policy.reader.markdown.document import read_document
from activemd.policy.reader.sections.records import MarkerDoubt
from activemd.policy.reader.sections.scan import scan_document

from support import CONTRACT


def scan(text):
    return scan_document(read_document("ACTIVE.md", text.encode()))


def test_sections_settings_and_phases_are_found_with_their_lines():
    found = scan(CONTRACT)
    lines = {role: [block.line for block, _ in each] for role, each in found.sections.items() if each}
    assert lines == {"goal": [5], "settings": [20], "next_step": [23], "status_log": [26]}
    assert [(each.name, each.block.line) for each in found.settings] == [("title", 21)]
    assert [each.block.line for each in found.phases if each.declared] == [14, 16]


def test_a_phase_marker_in_the_goal_is_doubted():
    found = scan("Current phase: 2\n\n## Goal\nCurrent phase: 3\n")
    assert [(each.text, each.doubt) for each in found.markers] == [("2", MarkerDoubt.NONE), ("3", MarkerDoubt.IN_GOAL)]
