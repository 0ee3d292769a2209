"""What must hold for any text, and the limits."""

import contextlib
import random

import pytest

from activemd.policy.errors import CannotJudge
from activemd.policy.reader.checkpoint import read_checkpoint
from activemd.policy.reader.contract import read_contract
from activemd.policy.reader.entries import lists
from activemd.policy.reader.markdown import document, parser, yaml_keys
from activemd.policy.reader.sections import records
from activemd.policy.rule_lines import rule_lines

from support import CONTRACT, checkpoint

PIECES = [
    *(
        "\n",
        "\n\n",
        "\r",
        " ",
        "    ",
        "# ",
        "### ",
        "- ",
        "1. ",
        "> ",
        "|",
        "|-|-|\n",
        "`",
        "```",
        "```yaml\n",
        "---\n",
    ),
    *(
        "**",
        "_",
        "~~",
        "<!--",
        "-->",
        "<br>",
        ":",
        ": ",
        ",",
        "(",
        ")",
        "[",
        "]",
        "{",
        "}",
        "*",
        "!",
        "\\",
        "&a ",
        "*a",
    ),
    *("Allowed files", "Frozen", "Current phase", "Phase 1", "Track A", "Status", "done", "except", "not", "None"),
    *(
        "Max files",
        "Title",
        "Gates",
        "Contract",
        "Banned words in",
        "updated",
        "2026-13-01",
        "a/b.py",
        "../",
        "ä",
        "✅",
    ),
]
LINES = [
    ("field", "Current phase", "2"),
    ("heading", "Frozen scope"),
    ("item", "`db/`"),
    ("heading", "Erlaubte Dateien"),
    ("sub", "All phases"),
    ("item", "NEWS.md (new)"),
    ("sub", "Phase 1"),
    ("item", "`bench/**`"),
    ("sub", "Phase 2"),
    ("item", "`shop/` except `shop/Ä.py`"),
    ("heading", "Commit contract"),
    ("setting", "Max files", "12"),
    ("setting", "Title", "`<type>: <summary>`"),
    ("setting", "Exempt from todo", "`vendor/`"),
    ("heading", "Gate order"),
    ("item", "unit: `pytest -q`"),
]


def rules(text):
    return set(rule_lines(read_contract("ACTIVE.md", text.encode())))


def styled(rng):
    def label(text, colon=""):
        text = rng.choice([str, str.upper, str.lower, str.title])(text)
        mark = rng.choice(["", "*", "**", "_", "__", "***"])
        return rng.choice([f"{mark}{text}{colon}{mark}", f"{mark}{text}{mark}{colon}"])

    bullet = rng.choice(["- ", "* ", "+ ", "1. ", "1) ", "- [ ] ", "  -   ", "-\t"])
    forms = {
        "heading": lambda text: rng.choice([f"\n## {label(text)}", f"\n{label(text)}\n---", f"## {label(text)} ##"]),
        "sub": lambda text: f"### {label(text)}",
        "item": lambda text: bullet + text,
        "field": lambda name, value: f"{label(name, ':')} {value}",
        "setting": lambda name, value: f"{bullet}{label(name, ':')} {value}",
    }
    return "\n".join(forms[kind](*rest) for kind, *rest in LINES).replace(
        "\n", rng.choice(["\n", "\r\n", "\r", "  \n"])
    )


def test_style_never_changes_the_rules():
    expected = {"Current phase: 2", "Frozen: db", "Allowed: NEWS.md", "Allowed in phase 1: bench/**", "Max files: 12"}
    expected |= {"Allowed in phase 2: shop except shop/Ä.py", "Title: <type>: <summary>", "Exempt from todo: vendor/"}
    for seed in range(200):
        text = styled(random.Random(seed))
        assert rules(text) == expected | {"Gate 1 (unit): pytest -q"}, text


def test_prose_never_changes_the_rules():
    rng = random.Random(5)
    said = ["Allowed files: `x/`", "**Current phase:** 1", "Do not touch `shop/`.", "Off: scope", "Frozen: `tests/`"]
    said += ["Phase 1 (active)", "Contract: `x.md`", "Max fils: 3", "Track B: `x/`", "Gates: `rm x`", "Status: done"]
    for _ in range(100):
        prose = rng.choice(["", "- "]) + rng.choice(["\n", "\n\n", "\n- "]).join(rng.sample(said, 3))
        text = CONTRACT.replace(rng.choice(["Fold accents in the tokenizer.", "Search finds"]), prose + "\n")
        assert rules(text + f"| x | {rng.choice(said)} | <!-- | ``` |\n") == rules(CONTRACT), text


def mutated(rng, text):
    for _ in range(rng.randint(1, 8)):
        at = rng.randint(0, len(text))
        text = text[:at] + "".join(rng.choices(PIECES, k=rng.randint(0, 6))) + text[at + rng.choice([0, 0, 3, 40]) :]
    return text


def test_any_text_is_read_or_refused():
    rng = random.Random(7)
    outcomes = set()
    for _ in range(600):
        data = mutated(rng, rng.choice([CONTRACT, checkpoint(), "", "---\na: b\n---\n"])).encode()
        read_checkpoint("C.md", data)
        with contextlib.suppress(CannotJudge):
            outcomes.add(type(read_contract("ACTIVE.md", data)).__name__)
    assert "Contract" in outcomes


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}, *a{n}]\n" for n in range(12))


@pytest.mark.parametrize(
    ("data", "named"),
    [
        (b"x" * (document.MAX_BYTES + 1), f"limit of {document.MAX_BYTES:,} bytes"),
        (b"\n" * (document.MAX_LINES + 1), f"limit of {document.MAX_LINES:,} lines"),
        (b"- " * 500 + b"x", f"limit of {parser.MAX_NESTING} levels"),
        (b"---\na: " + b"[" * 500 + b"\n---\n", f"limit of {yaml_keys.MAX_YAML_DEPTH} levels"),
        (b"---\na: &a [*a]\n---\n", f"limit of {yaml_keys.MAX_YAML_DEPTH} levels"),
        (f"---\n{BOMB}---\n".encode(), f"limit of {yaml_keys.MAX_YAML_VALUES:,} values"),
        (
            b"Allowed files:\n" + b"- `{a,b}{a,b}{a,b}{a,b}{a,b}/`\n" * 99,
            f"limit of {lists.MAX_PATTERNS:,} patterns",
        ),
        ("".join(f"## Track {n}\n" for n in range(101)).encode(), f"limit of {records.MAX_TRACKS} tracks"),
        (b"---\na: 1\na: 2\n---\n", "ACTIVE.md:3: the key `a` stands twice"),
        (b"\x89PNG\0\0\0\r", "not a text file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_limit(data, named):
    with pytest.raises(CannotJudge, match=named):
        read_contract("ACTIVE.md", data)
