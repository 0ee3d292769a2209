"""What the tests of `policy.edit` share."""

SAVED = [lambda t: t.encode(), lambda t: t.replace("\n", "\r\n").encode("utf-8-sig"), lambda t: t.encode("utf-16")]


def edits(function, before, after, *arguments):
    assert [function("A.md", save(before), *arguments) for save in SAVED] == [save(after) for save in SAVED]
