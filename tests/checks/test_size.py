import pytest

from activemd.repo import diffs

from support import TOKENS, checkpoint, with_settings


def test_files_are_counted_without_bookkeeping(blank):
    project = blank.start({"ACTIVE.md": with_settings("Max files: 2")})
    files = {"tests/a.py": "A = 1\n", "tests/b.py": "B = 2\n", "SESSION_CHECKPOINT.md": checkpoint(deploy="ja")}
    assert project.check(files).found == []
    (finding,) = project.check({"tests/c.py": "C = 3\n"}).report["findings"]
    assert (finding["rule"], finding["message"]) == ("size", "the change has 3 files; the limit is 2")


def test_added_and_removed_lines_are_counted_whatever_they_start_with(blank):
    project = blank.start({"ACTIVE.md": with_settings("Max lines: 4"), "tests/a.txt": "-- a\n++ b\n"})
    assert project.check({"tests/a.txt": "@@ -1 +1 @@\ndiff --git a b"}).found == []
    assert project.check({"tests/b.txt": "größer\n".encode("utf-16")}).rules == ["size"]


def test_a_rename_is_one_file_and_no_lines(blank):
    project = blank.start({"ACTIVE.md": with_settings("Max files: 1", "Max lines: 1")})
    assert project.check({"shop/search/tokens.py": None, "shop/search/words.py": TOKENS}).found == []


def test_a_binary_has_no_lines(blank):
    project = blank.start({"ACTIVE.md": with_settings("Max lines: 1")})
    assert project.check({"tests/logo.png": b"\x89PNG\0\0\0\x01" + bytes(range(256)) * 9}).found == []


LARGE_TEXT, LARGE_BINARY = b"abcdefg\n" * 200, b"\x89PNG\0\0\0\x01" * 200


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (None, LARGE_TEXT, ["size"]),
        (LARGE_TEXT, None, ["size"]),
        (LARGE_TEXT, LARGE_BINARY, ["size"]),
        (None, LARGE_BINARY, []),
        (LARGE_BINARY, "a\n", []),
    ],
    ids=["added", "deleted", "made binary", "binary", "made small"],
)
def test_text_that_is_too_large_to_count_exceeds_the_limit(blank, monkeypatch, old, new, expected):
    monkeypatch.setattr(diffs, "MAX_TEXT_BYTES", 1000)
    files = {"ACTIVE.md": with_settings("Max lines: 500"), ".gitattributes": "dump -diff\n", "tests/dump": old}
    assert blank.start(files).check({"tests/dump": new}).rules == expected
