"""The analysis behind the rule `todo`.

`languages` picks a lexer, `comments` runs it, and `markers` searches the comments. `mentions` tells what only looks
like a marker, and `rewording` which markers are old ones in other words.
"""
