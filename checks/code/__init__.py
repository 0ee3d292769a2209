"""What the content rules know about source code.

- For one rule each: `todos/` for `todo`, `shims/` for `shim`, `layouts` for `layout`, and `plans` for `sprawl`.
- The words that these rules look for in code and in file names are in `policy.words.content`.
- `sources` reads a file, `paths` says what its path tells, and `moves` tells what is new from what only moved.
- `lexing` runs a Pygments lexer under a time limit, and `js_lexer` is our lexer for JavaScript and TypeScript.
"""
