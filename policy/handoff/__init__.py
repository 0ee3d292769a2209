"""A handoff: a file in `docs/handoffs/` that passes work between a designer, a reviewer and an implementer.

- `model` holds the values and the table of statuses, and `loading` finds the handoffs of a tree.
- `reader` reads one file, with `design` for the files that its Design lists. They are slow to import.
"""
