"""The form in which each host wants its replies: one module for each record in `policy/hosts.py`, of the same name.

Each module has an `ADAPTER`, and only the calling host's module is imported. Keep them free of slow imports.
"""
