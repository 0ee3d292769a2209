"""Overrides: how a person lets a change break a rule.

An *OK* is a trailer in a commit message, and the findings that it covers are *waived*. A *grant* is an OK that a person
has stored with `activemd ok`, so that an agent may write it once. A *request* is something that an agent was refused,
and that a person can grant by its id.
"""
