"""Markdown becomes a tree of labelled blocks that know their lines."""

from activemd.policy.reader.markdown.document import read_document


def blocks(text):
    found = list(read_document("ACTIVE.md", text.encode()).root.walk())[1:]
    return [(block.kind, block.label, block.text, block.line) for block in found]


def test_headings_lines_and_items_are_split_at_their_label():
    assert blocks("## Später\nOwner: Jo\n\n- Max files: 3\n- `src/`\n") == [
        ("heading", "Später", "", 1),
        ("line", "Owner", "Jo", 2),
        ("item", "Max files", "3", 4),
        ("item", "", "`src/`", 5),
    ]


def test_a_block_stands_below_the_heading_that_it_belongs_to():
    first, second = read_document("ACTIVE.md", b"## A\n### B\n- x\n## C\n").root.children
    assert [block.raw for block in first.walk()] == ["A", "B", "x"]
    assert (first.last_line, second.children) == (3, [])


def test_a_comment_is_left_out_and_moves_no_line():
    assert blocks("<!--\n- `secret/`\n-->\n\n- `src/`\n") == [("item", "", "`src/`", 5)]
