"""Stage 1: bytes to a tree of labelled blocks. Start at `document.read_document`.

`hidden` blanks out comments, `parser` makes the flat `blocks`, and `outline` nests them. `tables`, `fences` and
`yaml_keys` give the inside of a table, a fence and YAML the same shape. `limits` refuses what is too large.
"""
