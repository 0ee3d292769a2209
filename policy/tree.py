"""The files of a repository at one moment, as the rules see them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

EXECUTABLE = "100755"
LINK = "120000"
SUBMODULE = "160000"
FOLDER = "40000"


class Entry(NamedTuple):
    """A git mode and object id."""

    mode: str
    id: str

    @property
    def is_folder(self) -> bool:
        return self.mode == FOLDER

    @property
    def is_file(self) -> bool:
        """Whether it is a regular file, and no link, submodule or folder."""
        return self.mode.startswith("100")


class Tree(Protocol):
    """A read-only view of files. Paths are from the root, with `/` and no trailing slash. The root is `""`."""

    def entry(self, path: str) -> Entry | None:
        """What stands at the path. Cheap."""

    def names(self, folder: str) -> Mapping[str, Entry]:
        """A folder's own children, or nothing if there is no such folder. Cheap."""

    def read(self, path: str) -> bytes | None:
        """A file's content or a link's target. Cheap."""

    def size(self, path: str) -> int:
        """A file's length in bytes without reading it, or 0. Cheap."""

    def paths(self) -> Sequence[str]:
        """Every file, link and submodule. Its cost grows with the repository, so ask only on a strong suspicion."""

    def mentioning(self, words: Sequence[str]) -> Sequence[str]:
        """The text files that hold any of the words. One search of the whole repository: ask once, for a finding."""
