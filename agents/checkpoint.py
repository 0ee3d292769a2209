"""Writing what a runner knows into the checkpoint."""

from __future__ import annotations

from activemd.engine.current import Current
from activemd.policy.edit.checkpoint import set_checkpoint_fields
from activemd.repo.files import write_atomically


def update_if_present(current: Current, values: dict[str, str]) -> bool:
    """False if there is no checkpoint, or if it is a link that leaves the repository."""
    root, path = current.git.root, current.checkpoint_path
    if not (path and (file := root / path).is_file() and file.resolve().is_relative_to(root)):
        return False
    write_atomically(file, set_checkpoint_fields(path, file.read_bytes(), values))
    return True
