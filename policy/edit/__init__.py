"""Edits to contracts and checkpoints, in the file's own form. Bytes in, bytes out, and checked by reading them back.

- `phase` sets the current phase, with `phase_marks` for marks such as `(active)`.
- `checkpoint` sets a checkpoint's fields.
- `log` adds a row to the status log, at the end that `log_order` says is the newest.
- `new_task` writes a task's two files, and `allowed` adds paths to its list.
- `undo` takes an edit back out of a file that has changed since.
- `text` and `escape` serve them all: replacing parts of a document, and making a value safe to write there.
"""
