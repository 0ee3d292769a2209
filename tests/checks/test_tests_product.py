"""Which edits of the product explain an assertion that a test loses in the same change."""

import pytest

from suites_support import EXACT, ON, POOL, TO_BE, js, py, raising

CODE, PROMPT, SCRIPT = "shop/search/pool.py", "shop/search/prompt.md", "tests/pool.test.ts"
GUARD = "if limit < 0:\n    raise KeyError\n"
FILLER, BODY = "grow()\n" * 60, "wait(slowly)\n" * 30
SPARE = (py(f"{EXACT}\nassert pool.spare == 2"), py(EXACT))
GUTTED = (py(EXACT), py("wait()"))
ERROR = (py(raising("KeyError")), py("wait()"))
STEP = (py(f"{EXACT}\nfill()\nassert size() == 2"), py(EXACT))
REPEATED = (py(f"{EXACT}\nfill()\n{EXACT}"), py(EXACT))
DENIAL = (py(f"{EXACT}\nassert 'spare' not in names()"), py(EXACT))
OPTION = (py("assert state() in ('open', 'full')"), py("assert state() in ('open', 'full', 'idle')"))
KEY = (js("expect(pool).toMatchObject({ size: 1, spare: 2 });"), js("expect(pool).toMatchObject({ size: 1 });"))
SPY = "const mockSendMail = vi.fn();\n"
MOCKED = (js(f"{TO_BE}\nexpect(mockSendMail).toHaveBeenCalled();"), js(TO_BE))
PHRASE = (py(f"{EXACT}\nassert 'politely' in prompt()"), py(EXACT))

EXPLAINED = {
    "the name is gone": {POOL: SPARE, CODE: ("spare = 2\nlimit = 3\n", "limit = 3\n")},
    "a use of the name is gone": {POOL: SPARE, CODE: ("spare = 2\nkeep(spare)\n", "spare = 1\n")},
    "the code under test is rewritten": {POOL: SPARE, CODE: (BODY, "wait(quickly)\n")},
    "the module under test is rewritten": {POOL: SPARE, CODE: (FILLER, "shrink()\n")},
    "a mocked call is gone": {SCRIPT: MOCKED, CODE: ("send_mail()\nlimit = 3\n", "limit = 3\n")},
    "a mock is gone": {SCRIPT: (SPY + MOCKED[0], MOCKED[1]), CODE: ("limit = 3\n", "limit = 4\n")},
    "a repetition is gone": {POOL: REPEATED, CODE: ("limit = 3\n", "limit = 4\n")},
    "a step is gone": {POOL: STEP, CODE: ("def fill(): ...\nlimit = 3\n", "limit = 3\n")},
    "a raise is gone": {POOL: ERROR, CODE: (GUARD, "limit = 3\n")},
    "a raise has another condition": {POOL: ERROR, CODE: (GUARD, GUARD.replace("0", "-1"))},
    "an error is handled": {POOL: ERROR, CODE: ("grow()\n", "with suppress(LookupError):\n    grow()\n")},
    "what was absent is added": {POOL: DENIAL, CODE: ("limit = 3\n", "limit = 3\nspare = 2\n")},
    "an option is added": {POOL: OPTION, CODE: ("limit = 3\n", "limit = 3\nfirst = 'idle'\n")},
    "a key is gone": {SCRIPT: KEY, CODE: ("spare = 2\nlimit = 3\n", "limit = 3\n")},
    "a key's input is gone": {SCRIPT: ("use({ size: 1, spare: 2 });\n" + KEY[0], "use({ size: 1 });\n" + KEY[1])},
    "a document loses the text": {POOL: PHRASE, PROMPT: ("Answer politely.\n", "Answer.\n")},
}
UNEXPLAINED = {
    "another value": {POOL: SPARE, CODE: ("spare = 2\n", "spare = 1\n")},
    "the name is added": {POOL: SPARE, CODE: ("limit = 3\n", "limit = 3\nspare = 1\n")},
    "a comment loses the name": {POOL: SPARE, CODE: ("limit = 3  # and spare\n", "limit = 3\n")},
    "a document loses the name": {POOL: SPARE, PROMPT: ("A spare one.\n", "One.\n")},
    "an unrelated file is deleted": {POOL: SPARE, CODE: (FILLER, None)},
    "unrelated lines are deleted": {POOL: SPARE, CODE: (f"spare = 2\n{FILLER}", "spare = 2\n")},
    "no assertion is left": {POOL: GUTTED, CODE: (BODY, "wait(quickly)\n")},
    "the mock stays": {SCRIPT: (SPY + MOCKED[0], SPY + MOCKED[1]), CODE: ("limit = 3\n", "limit = 4\n")},
    "the step stays": {POOL: STEP, CODE: ("limit = 3\n", "limit = 4\n")},
    "the raise stays": {POOL: ERROR, CODE: (GUARD, f"limit = 3\n{GUARD}")},
    "the option is not added": {POOL: OPTION, CODE: ("limit = 3\n", "limit = 4\n")},
    "the key stays": {SCRIPT: KEY, CODE: ("spare = 2\n", "spare = 1\n")},
}


def found(repo, versions):
    old, new = ({path: texts[side] for path, texts in versions.items()} for side in (0, 1))
    return repo.start({"ACTIVE.md": ON} | old).check(new).found


@pytest.mark.parametrize("name", EXPLAINED)
def test_an_assertion_may_go_with_what_it_was_about(blank, name):
    assert found(blank, EXPLAINED[name]) == []


@pytest.mark.parametrize("name", UNEXPLAINED)
def test_another_edit_of_the_product_frees_no_assertion(blank, name):
    test_file, _ = UNEXPLAINED[name]
    assert found(blank, UNEXPLAINED[name]) == [("tests", test_file)]
