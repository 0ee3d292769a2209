"""Reads which paths a plan says to change, for `task start --from`. Start at `plan.read_plan`.

It may be generous where the contract's reader is strict, since its result is a plain task that a person reads.

1. `formats`: which planning tool wrote the plan, and so which files belong to it. `gsd` reads that tool's tags.
2. `statements`: the plan's pieces of text, each with its `steps` and the kind of its section, which `sections` tells.
3. `mentions`: the paths in one statement and what it says about each, going by the `clauses` of its sentences.
4. `placing`: which file a name or a partial path means, among the repository's `locations`.
5. `plan`: what is taken, and what is left out and why.

The words are in `policy.words.plans`.
"""
