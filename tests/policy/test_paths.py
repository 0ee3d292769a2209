import random
import unicodedata

import pytest

from activemd.policy.errors import CannotJudge, Source
from activemd.policy.paths import PathList

HERE = Source("ACTIVE.md", 3)


def paths(*patterns):
    return PathList.of(patterns, HERE)


@pytest.mark.parametrize(
    ("pattern", "inside", "outside"),
    [
        ("shop", ["shop", "shop/a/b.py"], ["shops/a", "x/shop/a"]),
        ("./shop/", ["shop", "shop/ä\n.py"], ["vendor/shop/a"]),
        ("shop\\cart\\", ["shop/cart/a"], ["shop/a"]),
        ("shop/**", ["shop/a/b"], ["shops"]),
        ("shop/*", ["shop/a", "shop/.b"], ["shop/a/b", "shop"]),
        (
            "shop/*.py",
            ["shop/a.py", "shop/a\nb.py", "shop/\udcff.py"],
            ["shop/a.py/x.sh", "shop/a.py\n", "shop/b/a.py"],
        ),
        ("*.md", ["a.md", "a/b\n/c.md"], ["a.mdx", "a.md/b"]),
        ("./*.md", ["a.md"], ["a/b.md"]),
        ("**/tests", ["tests/a", "a/b/tests/c", "a/tests"], ["atests/a"]),
        ("**/*.py", ["a.py", "a/b.py"], ["a.pyc"]),
        ("shop/**.py", ["shop/a.py", "shop/a/b/c.py"], ["shop.py"]),
        ("shop/**/a?.py", ["shop/a1.py", "shop/x/y/ab.py"], ["shop/a/.py"]),
        ("apps/*/src", ["apps/a/src/b/c"], ["apps/a/b/src/c"]),
        ("apps/x-*/", ["apps/x-a/b"], ["apps/y/b"]),
        ("apps/*/", ["apps/a/b.py", "apps/module"], ["apps/a.py"]),
        ("apps/*/**", ["apps/a/b/c", "apps/a/b/"], ["apps/a", "apps/a/"]),
        ("app/[user-id]/*.tsx", ["app/[user-id]/a.tsx"], ["app/u/a.tsx"]),
        ("#a b/* c", ["#a b/x c"], ["#a b/xc"]),
        ("web/{a,b/{c, d}}.{ts,js}", ["web/a.ts", "web/b/d.js"], ["web/b.ts"]),
        ("{{name}}/a", ["{{name}}/a"], ["name/a"]),
        ("café/*.py", [unicodedata.normalize("NFD", "café/a.py")], ["cafe/a.py"]),
        (unicodedata.normalize("NFD", "café"), ["café/a"], ["cafe"]),
        ("a/**********/b", ["a/b", "a/x/y/b"], ["a/" + "x/" * 500]),
        (".", ["a", "b/c"], []),
    ],
)
def test_what_a_pattern_covers(pattern, inside, outside):
    assert [path for path in inside + outside if paths(pattern).match(path)] == inside


def test_an_exception_holds_wherever_it_stands():
    listed = paths("!shop/cart/", "shop/**", "NEWS.md")
    assert listed.patterns() == ("shop/**", "NEWS.md", "!shop/cart/")
    assert listed.match("shop/cart/a.py") is None
    assert listed.excepted("shop/cart/a.py").pattern == "shop/cart/"
    assert listed.excepted("shop/a.py") is None
    assert [listed.names(path) for path in ("NEWS.md", "shop/a.py", "shop")] == [True, False, False]


def test_lists_compare_by_value():
    assert {paths("./a/"), paths("a\\")} == {paths("a/")} != {paths("b/")}


def test_every_bad_pattern_is_named_at_once():
    with pytest.raises(CannotJudge) as caught:
        paths("../a", "C:\\a", "", "a/{b,c", "{a,b}" * 9, "*a" * 17, "a" * 1001, "fine")
    causes = ["outside", "outside", "empty", "brace", "limit of 256", "limit of 16", "limit of 1,000"]
    assert [cause in problem.message for cause, problem in zip(causes, caught.value.problems, strict=True)] == [
        True
    ] * 7


def test_runaway_backtracking_ends_in_an_answer_or_a_refusal():
    try:
        assert paths("*a" * 12 + "*b*c").match("cb" + "a" * 250 + "c") is None
    except CannotJudge as error:
        assert "limit" in str(error)


def test_any_pattern_is_used_or_refused():
    rng = random.Random(1)
    pieces = ["*", "**", "?", "/", "{", "}", ",", "[", "]", "\\", "!", "#", " ", ".", "a", "é", "\n", "\udcff", "END"]
    for _ in range(3000):
        pattern = "".join(rng.choices(pieces, k=rng.randint(1, 8)))
        try:
            listed = paths(pattern)
        except CannotJudge:
            continue
        assert listed.match(pattern.replace("*", "a")) in (None, *listed.entries)
