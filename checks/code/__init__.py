"""What the content rules know about source code.

- For one rule each: `todos/` for `todo`, `shims/` for `shim`, `layouts` for `layout`, and `plans` for `sprawl`.
- `vocabulary` holds the words that these rules look for in code and in file names.
- `sources` reads a file, `paths` says what its path tells, and `moves` tells what is new from what only moved.
- `lexing` runs a Pygments lexer under a time limit, and `js_lexer` is our lexer for JavaScript and TypeScript.
"""
