"""Test files for the tests of the rule `tests`."""

from support import with_settings

ON = with_settings("Protect tests: yes")
POOL = "tests/test_pool.py"
EXACT, VAGUE = "assert wait() == 30", "assert wait() is not None"
TO_BE = "expect(wait()).toBe(30);"


def py(body, head="", name="test_wait"):
    return f"import pytest\n{head}\ndef {name}():\n" + "".join(f"    {line}\n" for line in body.split("\n"))


def js(body, call="it", name="waits"):
    return f"{call}('{name}', async function (t) {{\n{body}\n}});\n"


def in_class(body, head=""):
    return f"import unittest\n{head}\nclass TestPool(unittest.TestCase):\n  def test_wait(self):\n    {body}\n"


def raising(args):
    return f"with pytest.raises({args}):\n    wait()"
