import pytest

from activemd.policy.text import decode

TEXT = "# Äpfel – „Birnen“\r\n- `src/`\n"
UNICODE = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", UNICODE)
def test_unicode_is_read_and_written_back_as_it_was(encoding, mark):
    decoded = decode((mark + TEXT).encode(encoding))
    assert decoded.text == TEXT
    assert decoded.encode(f"{TEXT}語") == f"{mark}{TEXT}語".encode(encoding)


@pytest.mark.parametrize(("text", "encoding"), [(TEXT, "cp1252"), ("# \x81ä\n", "latin-1"), ("", "utf-8")])
def test_other_text_is_read_and_written_back_as_it_was(text, encoding):
    decoded = decode(text.encode(encoding))
    assert (decoded.text, decoded.encode(text)) == (text, text.encode(encoding))


@pytest.mark.parametrize(
    "data",
    [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"\0asm\1\0\0\0", b"\0\1\0\0\0\x0b\0\x80", b"\0\0\0\x18ftypmp42", bytes(8)],
)
def test_binary_files_are_no_text(data):
    assert decode(data) is None
