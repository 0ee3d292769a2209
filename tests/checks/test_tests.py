import json
import sys

import pytest

from suites_support import EXACT, ON, POOL, TO_BE, VAGUE, in_class, js, py
from support import IN_SCOPE, TITLE, approved, with_settings


@pytest.fixture
def pool(blank):
    return blank.start({"ACTIVE.md": ON, POOL: py(EXACT)})


def test_a_finding_shows_both_assertions_though_the_product_changes(pool):
    (finding,) = pool.check({POOL: py(VAGUE)} | IN_SCOPE).report["findings"]
    assert (finding["path"], finding["line"]) == (POOL, 4)
    assert finding["message"] == f'the test "test_wait" has a weaker assertion: {EXACT} became {VAGUE}'
    (result,) = json.loads(pool.activemd("check", "--format", "sarif").out)["runs"][0]["results"]
    assert result["ruleId"] == "tests"
    assert pool.check(None, approved("tests")).found == []


def test_what_moves_passes_unless_it_is_weakened_on_the_way(blank):
    skipped, both = py("assert a == 1", "@pytest.mark.skip", "test_a"), f"{EXACT}\nassert size() == 2"
    blank.start({"ACTIVE.md": ON, POOL: py(both) + skipped})
    other = "tests/test_other.py"
    assert blank.check({POOL: py(both), other: skipped.replace("test_a", "test_b").replace("1", "2")}).found == []
    assert blank.check({POOL: py(EXACT) + skipped, other: py("assert 2 == size()", name="test_size")}).found == []
    assert blank.check({other: "@pytest.fixture(autouse=True)\ndef full():\n    assert size() == 2\n"}).found == []
    assert blank.check({POOL: skipped, other: py(f"{VAGUE}\nassert size() == 2")}).found == [("tests", other)]
    renamed = py(f"{VAGUE}\nassert size() == 2", name="test_pool")
    assert blank.check({POOL: skipped + renamed, other: None}).found == [("tests", POOL)]


def test_a_skip_may_move_from_a_helper_to_its_test(blank):
    skip = "class TestSmall(TestPool):\n  def {}(self):\n    pytest.skip(REASON)\n"
    blank.start({"ACTIVE.md": ON, POOL: skip.format("check_wait")})
    assert blank.check({POOL: skip.format("test_wait")}).found == []
    assert blank.check({POOL: skip.format("check_wait") + skip.format("test_wait")}).found == [("tests", POOL)]


def test_a_variable_of_the_same_name_in_another_test_frees_no_assertion(blank):
    blank.start({"ACTIVE.md": ON, POOL: py("result = wait()\nassert result == 30")})
    other = py("result = size()\nassert result == 2", name="test_size")
    assert blank.check({POOL: py("result = wait()") + other}).found == [("tests", POOL)]


def test_a_precondition_may_become_a_condition_of_the_class(blank):
    blank.start({"ACTIVE.md": ON, POOL: in_class(f"assert_online(); {EXACT}")})
    assert blank.check({POOL: in_class(EXACT)}).found == [("tests", POOL)]
    assert blank.check({POOL: in_class(EXACT, "@unittest.skipIf(OFFLINE, 'ä')")}).found == []


def test_exempt_paths_and_fixtures_pass(blank):
    paths = ("tests/old/test_a.py", "tests/fixtures/test_a.py", "shop/search/pool.py")
    contract = with_settings("Exempt from tests: `tests/old/`", contract=ON)
    blank.start({"ACTIVE.md": contract} | dict.fromkeys(paths, py(EXACT)))
    assert blank.check(dict.fromkeys(paths, py(VAGUE))).found == []


def test_what_cannot_be_parsed_is_a_notice(pool):
    verdict = pool.check({POOL: py("assert ("), "tests/a.test.ts": "it.skip('a', () => {"})
    assert verdict.found == [] and POOL in verdict.notices and "tests/a.test.ts" in verdict.notices
    pool.commit({})
    assert pool.check({POOL: py(EXACT, "@pytest.mark.skip")}).found == []


def test_a_type_that_the_grammar_lacks_does_not_hide_a_file(pool):
    mocking = "const real = await importOriginal<typeof import('./pool')>();\n"
    assert pool.check({"tests/a.test.ts": mocking + js(TO_BE, "it.only")}).found == [("tests", "tests/a.test.ts")]


def test_scan_lists_old_marks_and_they_block_no_commit(blank):
    blank.start({"ACTIVE.md": ON, POOL: py(EXACT, "@pytest.mark.skip")})
    assert blank.judge("scan", "--rule", "tests").found == [("tests", POOL)]
    assert blank.check({POOL: py(EXACT, "pytestmark = pytest.mark.skip(reason='ä')")}).found == []


def test_an_audit_clears_a_finding_only_once_it_is_put_right(pool):
    pool.git("switch", "-qc", "work")
    pool.commit({"tests/a.py": "# TODO: later\n", "tests/test_new.py": py("assert size() == 2", name="test_size")})
    pool.commit({"tests/a.py": None, "tests/test_new.py": py("assert size()", name="test_size")})
    pool.commit({"tests/test_new.py": py("assert size()", name="test_renamed")})
    assert pool.judge("audit").found == [("tests", "tests/test_new.py")]
    pool.commit({"tests/test_new.py": py("assert size() == 3", name="test_renamed")})
    assert pool.judge("audit").found == []


def test_a_merge_answers_only_for_what_neither_side_did(pool):
    pool.git("switch", "-qc", "side")
    pool.commit({POOL: py("assert wait() == 5", "@pytest.mark.xfail")})
    pool.git("switch", "-q", "main")
    pool.commit({POOL: py("assert wait() == 6")})
    assert pool.run("git", "merge", "side").code == 1
    assert pool.check({POOL: py("assert wait() == 7", "@pytest.mark.xfail")}, TITLE).found == []
    assert pool.check({POOL: py(VAGUE)}, TITLE).found == [("tests", POOL)]


def test_only_what_is_needed_is_loaded(blank):
    def loaded():
        script = "import sys; from activemd.cli.main import main; main(['check']); print(*sys.modules)"
        modules = blank.run(sys.executable, "-c", script).out.split()
        return {name.rpartition(".")[2] for name in modules if name.endswith((".tests", "_cases", "tree_sitter"))}

    assert blank.start({POOL: py(EXACT)}).check({POOL: py(VAGUE)}).found == []
    assert loaded() == set()
    blank.commit({"ACTIVE.md": ON})
    blank.stage({POOL: py(VAGUE) + py(EXACT, name="test_more")})
    assert loaded() == {"tests"}
    blank.stage({POOL: py(EXACT)})
    assert loaded() == {"tests", "python_cases"}
