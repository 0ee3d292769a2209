"""Seeded properties of the readers of messages, trailers, title schemas and wiring."""

import contextlib
import random

from activemd.policy import title
from activemd.policy.contract import Contract, Settings
from activemd.policy.message import read_message
from activemd.policy.ok import MalformedOk, Ok, read_ok, written_name
from activemd.policy.rules import RULES
from activemd.policy.text import decode
from activemd.policy.wording import printable, shell_word

PIECES = [
    *"`@-–:,;()<>[]{}|/*\\#!. \n\r\t\0\x1bä\udcff",
    "scope",
    "all",
    " - ",
    "abcdef1",
    "User-OK:",
    " sig=v1:",
    "<type>",
]


def texts(seed, number=3000):
    rng = random.Random(seed)
    return ("".join(rng.choices(PIECES, k=rng.randint(0, 14))) for _ in range(number))


def test_any_trailer_is_read_or_called_malformed():
    read = 0
    for text in texts(1):
        for value in read_message(f"title\n\nUser-OK: scope {text} - a good reason", "auto").trailers("User-OK"):
            with contextlib.suppress(MalformedOk):
                read += bool(read_ok(value).rules)
    assert read > 100


def test_a_written_trailer_reads_back_the_same():
    rng = random.Random(2)
    for text in texts(2, 500):
        paths = tuple(rng.sample(["a b/ä.py", "app/[id]/x", "a - b", "@1234567", "scope"], rng.randint(0, 2)))
        reason = " ".join(printable(f"because {text} it is").split())
        approval = Ok(
            tuple(rng.sample(list(RULES), 2)),
            reason,
            paths,
            rng.choice([None, "abcdef1"]),
            rng.choice([None, "v1:AA=="]),
            written_name(f"{text} change={'a' * 24} sig=v1:x"[: rng.randint(0, 60)]),
            rng.choice([None, "0" * 24]),
            rng.choice([None, "1" * 8]),
        )
        (value,) = read_message(f"title\n\n{approval.line('User-OK')}\n").trailers("user-ok")
        assert read_ok(value) == approval


def test_any_usable_schema_can_judge_any_title():
    usable = [schema for schema in texts(3) if title.why_unusable(schema) is None]
    assert len(usable) > 100
    verdicts = {
        title.fits(text, Contract("x", settings=Settings(title=schema)))
        for schema in usable
        for text in (schema.replace("<type>", "fix"), "ä")
    }
    assert verdicts == {True, False}


def test_decoding_loses_nothing():
    rng = random.Random(4)
    for _ in range(2000):
        data = rng.choice([b"", b"\xff\xfe", b"\xef\xbb\xbf"]) + bytes(
            rng.choices(b"a\n\0\x81\xc3\xa4\xd8", k=rng.randint(0, 9))
        )
        decoded = decode(data)
        assert decoded is None or decoded.encode(decoded.text) == data


def test_a_shell_reads_any_suggested_word_back(blank):
    words = [text.replace("\0", "") for text in texts(5, 200)]
    script = "".join(f"printf '%s\\0' {shell_word(word)}\n" for word in words)
    expected = [word.encode(errors="surrogateescape").decode(errors="replace") for word in words]
    assert blank.run("bash", stdin=script).out.split("\0")[:-1] == expected
