"""Stage 4: which lists count, where each one holds, and which phase is current. Start at `plan`, then `tracks`.

`counted` drops the lists that do not count, and `groups` finds phases that have only a name. `drafts` collects what is
said about each phase, and `current` picks one. `path_lists` builds the lists, and `scope` checks that they are usable.
"""
