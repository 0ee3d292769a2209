"""Decodes users' files, and encodes them again as they were."""

import json
from typing import NamedTuple

# As in git, a zero this near the start makes a file binary.
_BINARY_CHECK_LENGTH = 8000


class Decoded(NamedTuple):
    """A file's text, with its own line ends, and how it was encoded."""

    text: str
    encoding: str = "utf-8"
    bom: bytes = b""

    def encode(self, text: str) -> bytes:
        """Encode new text as this file was. Raises UnicodeEncodeError if its encoding cannot hold the text."""
        return self.bom + text.encode(self.encoding)


def decode(data: bytes) -> Decoded | None:
    """Decode UTF-8, UTF-16 or UTF-32, with or without a byte order mark. None means binary.

    Anything else is read as Windows-1252, which contracts may be in, or as Latin-1 where that lacks a character.
    """
    for encoding in (_unicode_encoding(data), "cp1252", "latin-1"):
        bom = "\ufeff".encode(encoding, "ignore")
        bom = bom if data.startswith(bom) else b""
        try:
            text = data[len(bom) :].decode(encoding)
        except UnicodeDecodeError:
            continue
        return Decoded(text, encoding, bom) if bom or "\0" not in text[:_BINARY_CHECK_LENGTH] else None
    return None


def _unicode_encoding(data: bytes) -> str:
    """The encoding with its byte order spelt out, so that the file can be written back in the same order."""
    encoding = json.detect_encoding(data).removesuffix("-sig")
    return encoding + ("-le" if data[0] == 0xFF else "-be") if encoding in ("utf-16", "utf-32") else encoding
