"""The analysis behind the rule `todo`: `languages` picks a lexer, `comments` runs it, and `markers` searches them."""
