"""What the content rules know about source code.

- For one rule each: `todos/` for `todo`, `shims/` for `shim`, `layouts` for `layout`, and `plans` for `sprawl`.
- The words that these rules look for are in `policy.words.content` and `policy.words.shims`.
- `sources` reads a file, `paths` says what its path tells, and `moves` tells what is new from what only moved.
- `lexing` runs a Pygments lexer under a time limit, and `js_tree` parses JavaScript and TypeScript.
"""
