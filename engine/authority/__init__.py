"""Holds a change to the place where it is going. The commit hook, pre-push, the audit and pre-receive all use it.

`trunks` finds where work lands, and `target` is that place for one change or range. `older_rules` applies the target's
rules to a commit that was made under others. `change_history` and `steps` tell what a change undoes.
"""
