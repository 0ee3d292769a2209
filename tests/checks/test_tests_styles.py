"""Each table is one commit with a file for each case, so that a case costs no process of its own."""

import re

import pytest

from suites_support import EXACT, ON, TO_BE, VAGUE, in_class, js, py, raising

PYTHON_MARKED = [
    py(EXACT, "@pytest.mark.skip"),
    py(EXACT, "@pytest.mark.xfail(strict=True)"),
    py(EXACT, "@pytest.mark.skipif(True, reason='ä')"),
    py(EXACT, "@pytest.mark.skipif(condition=True or WIN, reason='ä')"),
    py(EXACT, "from pytest import mark as m\n@m.skip()"),
    py(EXACT, "import pytest as pt\n@pt.mark.xfail"),
    py(EXACT, "from unittest import skip as off\n@off('ä')"),
    py(EXACT, "later = pytest.mark.skip(reason='ä')\n@later"),
    py(EXACT, "pytestmark = [pytest.mark.slow, pytest.mark.skip]"),
    py(EXACT, "pytest.skip('ä', allow_module_level=True)"),
    py(EXACT, "@pytest.mark.parametrize('a', [1, pytest.param(2, marks=pytest.mark.xfail)])"),
    py(f"pytest.skip('ä')\n{EXACT}"),
    py(EXACT, "@pytest.fixture(autouse=True)\ndef off():\n    pytest.skip('ä')"),
    py(EXACT, "__test__ = False"),
    py(f"with pool():\n    pytest.skip('ä')\n    {EXACT}"),
    py(f"pytest.xfail('ä')\n{EXACT}"),
    py(f"'Doc.'\nreturn\n{EXACT}"),
    py(f"raise unittest.SkipTest\n{EXACT}"),
    py(EXACT) + py(EXACT, "@pytest.mark.skip", "test_new"),
    in_class(EXACT, "@unittest.skipUnless(False, 'ä')"),
    in_class(EXACT, "@unittest.expectedFailure"),
    in_class(f"self.skipTest('ä'); {EXACT}"),
]
PYTHON_FREE = [
    py(EXACT, "@pytest.mark.skipif(WIN, reason='ä')"),
    py(EXACT, "@pytest.mark.skipif('sys.platform == 1')"),
    py(EXACT, "@pytest.mark.xfail(WIN, reason='ä')"),
    py(EXACT, "if WIN:\n    pytestmark = pytest.mark.skip"),
    py(EXACT, "slow = pytest.mark.skip\nif FAST:\n    slow = pytest.mark.slow\n@slow"),
    py(EXACT, "@pytest.mark.parametrize('a', [pytest.param(2, marks=pytest.mark.xfail if WIN else ())])"),
    py(f"if WIN:\n    pytest.skip('ä')\n{EXACT}"),
    py(f"if POSIX:\n    {EXACT}\n    return\npytest.skip('ä')"),
    py(f"pytest.importorskip('a')\nquery.skip(1)\n{EXACT}"),
    py(f"text = '@pytest.mark.skip'  # pytest.skip()\n{EXACT}"),
    py(EXACT, name="test_renamed"),
    f"class PoolBase:\n  __test__ = False\n  def test_wait(self):\n    {EXACT}\n",
    in_class("self.assertEqual(30, wait())", "@unittest.skipIf(WIN, 'ä')"),
    "",
]
PYTHON_WEAKER = [
    *((EXACT, f"assert {each}") for each in ("True", "wait()", "wait() >= 30", "wait() > 0", "wait() != 5")),
    *((EXACT, f"assert wait() {each}") for each in ("in (5, 30)", "== 30 or True", "== 30 or wait() == 5", "== ANY")),
    (EXACT, "assert isinstance(wait(), int)"),
    (EXACT, "assert wait() is not None\nassert type(wait()) is int"),
    (EXACT, "assert callable(wait)"),
    (EXACT, f"sleep(1)\n{VAGUE}"),
    (EXACT, f"if True:\n    return\n{EXACT}"),
    ("assert pool['a'] == 2", "assert 'a' in pool"),
    ("assert pool.free == 2", "assert hasattr(pool, 'free')"),
    ("self.assertEqual(expected, wait())", "assert wait() >= 1"),
    (EXACT, "assert (wait() == 30, 'ä')"),
    (EXACT, "self.assertIsNotNone(wait())"),
    (EXACT, "seconds = wait()\nassert seconds"),
    (EXACT, f"pass  # {EXACT}"),
    (EXACT, "wait()"),
    (EXACT, "print(wait())"),
    (EXACT, f"try:\n    {EXACT}\nexcept AssertionError as error:\n    print('failed', error)"),
    (EXACT, f"with suppress(Exception):\n    {EXACT}"),
    (EXACT, f"if False:\n    {EXACT}"),
    (f"fill()\n{EXACT}", f"fill()\nreturn\n{EXACT}"),
    (f"{EXACT}\nassert size() == 2", EXACT),
    (f"{EXACT}\nfill()\n{EXACT}", f"{EXACT}\nfill()"),
    ("assert wait() == 30 and size() == 2", EXACT),
    ("assert name() == 'big pool'", "assert 'pool' in name()"),
    ("assert rows() == [1, 2]", "assert len(rows()) == 2"),
    ("assert len(rows()) == 2", "assert len(rows()) > 0"),
    ("assert pool.size == 2", "assert pool is not None"),
    ("assert is_open() is False", "assert is_open() is not None"),
    ("send.assert_called_once_with(1)", "send.assert_called()"),
    (raising("KeyError"), raising("Exception")),
    (raising("KeyError"), raising("(KeyError, OSError)")),
    (raising("KeyError, match='ä'"), raising("KeyError")),
    (raising("KeyError"), "try:\n    wait()\nexcept KeyError:\n    pass"),
]
PYTHON_REWRITTEN = [
    *((EXACT, f"assert wait() {each}") for each in ("== 5", "!= 30", "> 60", "is None", "== pytest.approx(30)")),
    (EXACT, "assert not wait()"),
    (EXACT, "assert delay() == 30"),
    (EXACT, "assert wait() == snapshot"),
    (EXACT, "check_pool(30)"),
    (EXACT, f"{VAGUE}\ncheck_pool(wait())"),
    (EXACT, "for pool in POOLS:\n    assert pool.wait() == 30"),
    (EXACT, f"try:\n    {EXACT}\nexcept AssertionError:\n    dump()\n    raise"),
    (EXACT, f"try:\n    {EXACT}\nexcept OSError:\n    pass"),
    (EXACT, raising("KeyError")),
    (f"{EXACT}\n{EXACT}", EXACT),
    (f"{EXACT}\nassert size() == 2", "assert wait() == 31"),
    ("p = Pool('all')\nassert p.load == 'all'", "p = Pool(True)\nassert p.load"),
    (f"{VAGUE}\n{EXACT}", EXACT),
    (f"if OLD:\n    assert wait() == 5\nelse:\n    {EXACT}", EXACT),
    ("assert a.ok\nassert b.ok or a.ok", "assert a.ok"),
    ("assert p == 'a'", "assert p is not None\nassert q == 'a'"),
    ("assert len(key) > 10", "assert isinstance(key, UUID)"),
    ("assert 'a' in p\nassert p['a'] == 1", "assert p['a'] == 1"),
    ("assert p.a == 1\nassert p.b == 2", "assert (p.a, p.b) == (1, 2)"),
    ("assert p == {'a': 1}", "assert p is not None\nassert p['a'] == 1"),
    ("assert is_open() == True", "assert is_open()"),
    ("assert len(rows()) > 0", "assert rows()"),
    ("assert wait() is None", VAGUE),
    (raising("KeyError"), raising("OSError")),
    (raising("KeyError, match='ä'"), raising("KeyError").replace(":", " as caught:") + "\nassert 'ä' in str(caught)"),
]
SCRIPT_MARKED = [
    *(js(TO_BE, call) for call in ("it.skip", "xit", "fit", "test.only", "test.fixme", "test.fails", "test.failing")),
    *(js(TO_BE, call) for call in ("test.skip.each([1])", "it.concurrent.only", "test.skipIf(true)")),
    *(js(js(TO_BE), call, "pool") for call in ("describe.only", "xdescribe", "test.describe.skip")),
    *(js(f"{first}\n{TO_BE}") for first in ("this.skip();", "t.skip('ä');", "test.skip();", "test.fail();", "return;")),
    js(f"test.skip(true, 'ä');\n{TO_BE}"),
    js(TO_BE).replace("async", "{ skip: true }, async"),
    "import { test as base } from 'vitest';\n" + js(TO_BE, "base.skip"),
    f"it('waits', ({{ skip }}) => {{ skip(); {TO_BE} }});",
    js("before(function () { this.skip(); });" + js(TO_BE), "describe", "pool"),
    "it.todo('waits');",
    "it('waits');",
]
SCRIPT_FREE = [
    *(js(TO_BE, call) for call in ("test.skipIf(isWin)", "it.runIf(isLinux)", "(isWin ? it.skip : it)")),
    *(js(f"{first}\n{TO_BE}") for first in ("if (isWin) this.skip();", "test.skip(isWin, 'ä');", "query.skip(1);")),
    js(f"if (isWin) return;\n{TO_BE}"),
    js(TO_BE).replace("async", "{ skip: isWin }, async"),
    f"if (isWin) {{ {js(TO_BE, 'it.skip')} }} else {{ {js(TO_BE)} }}",
    f"function add() {{ if (isLinux) return {js(TO_BE)} {js(TO_BE, 'it.skip')} }}",
    js(TO_BE) + "it.todo('retries');\n// it.skip('a')\n",
    js(js(TO_BE, name="renamed"), "describe", "pool"),
]
SCRIPT_WEAKER = [
    *((TO_BE, f"expect(wait()).{each};") for each in ("toBeDefined()", "toBeTruthy()", "not.toBeNull()", "to.exist")),
    (TO_BE, "expect(wait()).toEqual(expect.anything());"),
    (TO_BE, "expect(wait()).toBeGreaterThanOrEqual(1);"),
    (TO_BE, "expect(typeof wait()).toBe('number');"),
    (TO_BE, "expect([5, 30]).toContain(wait());"),
    (TO_BE, "expect(true).toBe(true);"),
    (TO_BE, "expect(wait());"),
    (TO_BE, f"// {TO_BE}"),
    (TO_BE, f"try {{ {TO_BE} }} catch (e) {{ console.log(e); }}"),
    (f"{TO_BE}\nexpect(size()).toBe(2);", TO_BE),
    ("expect(p).toEqual({ a: 1, b: 2 });", "expect(p).toMatchObject({ a: 1 });"),
    ("expect(p).toEqual({ a: 1, b: 2 });", "expect(p).toEqual({ a: 1, b: expect.any(Number) });"),
    ("expect(rows).toHaveLength(2);", "expect(rows.length).toBeGreaterThan(0);"),
    ("expect(send).toHaveBeenCalledWith(1);", "expect(send).toHaveBeenCalled();"),
    ("expect(send).toHaveBeenCalledTimes(2);", "expect(send).toHaveBeenCalled();"),
    ("expect(wait()).toMatchSnapshot();", "expect(wait()).toBeDefined();"),
    ("expect(() => wait()).toThrow('ä');", "expect(() => wait()).toThrow();"),
    ("await expect(wait()).rejects.toThrow(RangeError);", "await expect(wait()).rejects.toThrow();"),
    ("await expect(title).toHaveText('Pool');", "await expect(title).toBeVisible();"),
    ("expect(wait()).to.equal(30);", "expect(wait()).to.be.a('number');"),
    ("wait().should.equal(30);", "wait().should.be.ok;"),
    ("assert.strictEqual(wait(), 30);", "assert(wait() !== undefined);"),
    ("t.is(wait(), 30);", "t.truthy(wait());"),
    ("t.is(wait(), 30);", "t.pass();"),
]
SCRIPT_REWRITTEN = [
    *((TO_BE, f"expect(wait()).{each};") for each in ("toBe(5)", "not.toBe(30)", "toBeNull()", "toMatchSnapshot()")),
    (TO_BE, "assert.ok(wait() === 30);"),
    (TO_BE, "expect(\n  await wait(),\n).toEqual(30)"),
    (TO_BE, "await checkPool(30);"),
    ("t.throws(wait, { code: 1 });", "const error = t.throws(wait); checkError(error);"),
    (TO_BE, "expect(wait()).resolves.toBe(30).catch(done);"),
    (f"fill((err) => {{ t.error(err); {TO_BE} }});", f"fill(() => {{ {TO_BE} }});"),
    (TO_BE, f"try {{ {TO_BE} t(); }} catch (e) {{ t(e); }}"),
    (TO_BE, f"try {{ {TO_BE} }} finally {{ close(); }}"),
    ("expect(p.a).toBe(1);\nexpect(p.b).toBe(2);", "expect(p).toMatchObject({ a: 1, b: 2 });"),
    ("expect(rows.length).toBe(2);", "expect(rows).toHaveLength(2);"),
    ("expect(name.includes('a')).toBe(true);", "expect(name).toContain('a');"),
    ("expect(send).toHaveBeenCalledTimes(0);", "expect(send).toHaveBeenCalled();"),
    (f"run(); function run() {{ {TO_BE} }}", f"return run(); function run() {{ {TO_BE} }}"),
    ("expect(send).not.toHaveBeenCalled();", "expect(send).toHaveBeenCalled();"),
]
TABLES = {
    "marked Python": ("py", [(py(EXACT), each) for each in PYTHON_MARKED], True),
    "free Python": ("py", [(py(EXACT), each) for each in PYTHON_FREE], False),
    "weaker Python": ("py", [(py(old), py(new)) for old, new in PYTHON_WEAKER], True),
    "rewritten Python": ("py", [(py(old), py(new)) for old, new in PYTHON_REWRITTEN], False),
    "marked scripts": ("ts", [(js(TO_BE), each) for each in SCRIPT_MARKED], True),
    "free scripts": ("js", [(js(TO_BE), each) for each in SCRIPT_FREE], False),
    "weaker scripts": ("tsx", [(js(old), js(new)) for old, new in SCRIPT_WEAKER], True),
    "rewritten scripts": ("mjs", [(js(old), js(new)) for old, new in SCRIPT_REWRITTEN], False),
}


def apart(text, number):
    """The text with names and values of its own, so that nothing seems to move from one case to another."""
    return re.sub(r"(?<!a)(?:wait|size|rows|send|name|is_open)", rf"\g<0>{number}", text)


@pytest.mark.parametrize("table", TABLES)
def test_each_way_of_writing(blank, table):
    suffix, cases, refused = TABLES[table]
    paths = [f"tests/case_{number}.{suffix}" for number in range(len(cases))]
    old, new = ({path: apart(cases[n][side], n) for n, path in enumerate(paths)} for side in (0, 1))
    verdict = blank.start({"ACTIVE.md": ON} | old).check(new)
    found = [path for _, path in verdict.found]
    assert [new[path] for path in paths if found.count(path) != refused] == []
    assert verdict.notices == ""
