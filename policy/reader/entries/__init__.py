"""Stage 3: what the entries of a list allow or freeze. Start at `lists.ListReader`, then `entry.read_entry`.

An entry's text becomes `tokens`, and those become `groups` of paths. `roles` says what the words before a group make
of it, and `remarks` what those after it do. `folders` resolves relative paths, and `context` adds what the
surrounding list implies. The result goes into a `listing`.
"""
