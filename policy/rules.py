"""The list of rules. A rule's id also names its module in `checks`, its test file and its heading in the docs."""

from typing import Literal, NamedTuple


class Rule(NamedTuple):
    """One rule. `judges` says what it looks at, and so how a later commit can clear a finding.

    path: by putting the path back. content: by removing the violation. commit and message: only with an OK.
    """

    judges: Literal["path", "content", "commit", "message"]
    summary: str
    setting: str = ""
    """The field of `Settings` that switches the rule on, if it is off by default."""


RULES = {
    "scope": Rule("path", "A path outside the current phase's allowed files"),
    "frozen": Rule("path", "A frozen path"),
    "contract": Rule("path", "A change to the rules or to the hook wiring"),
    "size": Rule("commit", "More files or lines than the contract allows"),
    "todo": Rule("content", "A new marker of unfinished work"),
    "shim": Rule("content", "A module that only forwards to another"),
    "layout": Rule("content", "Two layouts mixed in one place"),
    "sprawl": Rule("content", "A second plan, or a throwaway script"),
    "words": Rule("content", "A banned word"),
    "tests": Rule("content", "A skipped or focused test, or a removed or weaker assertion", "protect_tests"),
    "title": Rule("message", "A title off the schema, or a missing trailer"),
    "checkpoint": Rule("commit", "A stale, foreign or empty checkpoint"),
    "branch": Rule("commit", "A commit on the wrong branch"),
    "log": Rule("path", "Removed or rewritten log rows"),
    "override": Rule("message", "An OK that is malformed or not accepted"),
    "gate": Rule("commit", "Work that the gates have not passed, with no open debt named"),
    "handoff": Rule("path", "A change that the active handoff's status does not allow"),
    "goal": Rule("path", "An unproven COMPLETE, changed terms, or work outside a goal's limits"),
}
CONTENT_RULES = tuple(name for name, rule in RULES.items() if rule.judges == "content")
# As likely a folder or a word as a rule, as in `Offen: Tests`.
EVERYDAY_RULES = frozenset(["tests"])
