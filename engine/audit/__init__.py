"""Judges commits that exist already: for `activemd audit`, in CI, before a push and on a server.

`ranges`, `ci` and `entry_points` work out which commits. `walk` judges them one by one, `net_change` judges what
they leave, and `verdict` sums that up, with the commands that `fixes` writes.
"""
