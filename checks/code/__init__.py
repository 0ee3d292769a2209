"""What the content rules know about source code.

- For one rule each: `todos/` for `todo`, `shims/` for `shim`, `suites/` for `tests`, `layouts` and `dispatchers` for
  `layout`, and `plans` and `throwaways` for `sprawl`.
- The words that these rules look for are in `content`, `shims` and `tests` of `policy.words`.
- `sources` reads a file, `paths` says what its path tells, and `moves` tells what is new from what only moved.
- `lexing` runs a Pygments lexer under a time limit. `python_tree` parses Python, and `js_tree` JavaScript and
  TypeScript.
"""
