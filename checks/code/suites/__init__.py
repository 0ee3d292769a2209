"""What the rule `tests` knows about test files.

- `model` is a test in any language: its name, its marks and its assertions. `claims` builds the assertions.
- `python_cases` and `python_assertions` fill it from Python, `js_cases` and `js_assertions` from JavaScript.
- `pairs` finds each test's earlier version, and `edits` how the two differ.
- `marks` finds the new skips, and `losses` the removed and weaker assertions.
- `product` says what else a change does, and `obsolete` whether that explains a loss.
- `findings` puts it all together.
"""
