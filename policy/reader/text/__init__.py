"""What a short piece of text says, wherever it stands. Every stage uses these.

`plain` takes the markup off, and `lookup` finds a label in a table of `words`. `labels` says what a label means,
`references` which phase or track a text names, and `marks` how far that is. `values` reads lists, numbers and times.
"""
