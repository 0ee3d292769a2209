"""Setting up the hosts, from their records in `policy/hosts.py`.

`install` and `goal_command` plan what `init --host` writes, and `doctor` checks it. The other modules read and change
the hosts' files for them.
"""
