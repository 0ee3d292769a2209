"""The names that test frameworks use, for the rule `tests`. They are matched as they are spelt here."""

from activemd.policy.words import word_set

# Beside the names that all content rules take for tests.
OTHER_TEST_NAME = r"(?:^|[._-])(?:tests?|spec|cy|e2e)\.\w+$|^test[-_]"
# An added line without one of these can neither mark a test nor keep an assertion from failing.
MAY_MARK = (
    r"(?i)skip|xfail|expectedFailure|pytestmark|marks ?=|__test__|\.(?:only|todo|fixme|fail|runIf)"
    r"|\b(?:only|todo|fails)\W?:|\b[xf](?:it|test|describe|context|specify)\b"
)
MAY_DISARM = r"(?m)^\s*(?:@|/\*|\"\"\"|''')|\b(?:return|try|except|catch|suppress|or|[Ff]alse|if)\b|\|\|"

PYTHON_SKIPS = word_set(
    "pytest.mark.skip pytest.mark.skipif pytest.skip pytest.skip.Exception self.skipTest "
    "unittest.skip unittest.skipIf unittest.skipUnless unittest.SkipTest unittest.case.SkipTest unittest.case.skip"
)
PYTHON_XFAILS = word_set("pytest.mark.xfail pytest.xfail unittest.expectedFailure")
PYTHON_MARKS = dict.fromkeys(PYTHON_SKIPS, "skip") | dict.fromkeys(PYTHON_XFAILS, "xfail")
# A package that offers its own `unittest`, as `twisted.trial` does.
UNITTEST_WRAPPER = r"^.+\.(?=unittest\.)"
SET_UP = word_set("setUp setUpClass setUpModule setup_method setup_class setup_module")
# Such a class holds tests for its subclasses to run.
BASE_CLASS = r"Base|Mixin|Abstract"
PYTHON_RAISES = r"raises|warns|assert(?:Raises|Warns)(?:Regexp?)?"
ANY_EXCEPTION = r"\b(?:Base)?Exception\b|\bWarning\b"
CATCHES_FAILURE = r"\b(?:AssertionError|Exception|BaseException)\b"
SUPPRESSED_FAILURE = rf"\bsuppress\(.*{CATCHES_FAILURE}"
# The sign of each comparison of unittest, and the sign and expected value of each assertion of a mock.
UNITTEST_SIGNS = {
    **{f"assert{kind}Equal": "==" for kind in ("", "Dict", "List", "Set", "Tuple", "Sequence", "MultiLine")},
    "assertCountEqual": "==",
    "assertEquals": "==",
    "assertIs": "==",
    "assertNotEqual": "!=",
    "assertIsNot": "!=",
    "assertGreater": ">",
    "assertGreaterEqual": ">=",
    "assertLess": "<",
    "assertLessEqual": "<=",
    "assertIsInstance": "type",
    "assertRegex": "holds",
}
MOCK_ASSERTIONS = {
    f"assert_{name}".replace("VERB", verb): meaning
    for verb in ("called", "awaited")
    for name, meaning in {
        "VERB": ("truthy", ""),
        "VERB_once": ("holds", "call"),
        "VERB_with": ("==", "call({})"),
        "VERB_once_with": ("==", "call({})"),
        "not_VERB": ("==", "false"),
    }.items()
}

JS_TEST = r"[xf]?it|x?test|x?specify"
JS_SUITE = r"[xf]?describe|x?context|suite"
JS_SET_UP = r"before|beforeEach|beforeAll"
JS_MODIFIERS = word_set("describe each for concurrent sequential serial parallel shuffle skipIf runIf cb")
JS_MARKS = {
    "skip": "skip fixme xit xtest xspecify xdescribe xcontext",
    "xfail": "fail fails failing",
    "focus": "only fit fdescribe",
    "todo": "todo",
}
# By sign and expected value, in which `{}` stands for the arguments. A name may also start with `not` or `doesNot`.
JS_MATCHERS = {
    "==:{}": "toBe toEqual toStrictEqual toHaveText toHaveValue toHaveURL toHaveTitle toHaveCount "
    "equal equals eq eql strictEqual deepEqual deepStrictEqual is same strictSame",
    "==:snapshot": "toMatchSnapshot toMatchInlineSnapshot",
    "!=:{}": "not",
    "==:true": "true isTrue",
    "==:false": "toBeFalsy false isFalse falsy",
    "==:null": "toBeNull null isNull ifError error",
    "==:undefined": "toBeUndefined undefined isUndefined",
    "==:call({})": "toHaveBeenCalledWith toBeCalledWith toHaveBeenLastCalledWith toHaveBeenNthCalledWith "
    "toHaveBeenCalledExactlyOnceWith calledWith calledOnceWith calledWithExactly",
    ">:{}": "toBeGreaterThan above gt greaterThan isAbove",
    ">=:{}": "toBeGreaterThanOrEqual least gte isAtLeast",
    "<:{}": "toBeLessThan below lt lessThan isBelow",
    "<=:{}": "toBeLessThanOrEqual most lte isAtMost",
    "holds:{}": "toContain toContainEqual toMatch toMatchObject toContainText toHaveProperty toHaveTextContent "
    "include includes contain contains match regex like partialDeepStrictEqual",
    "holds:call": "toHaveBeenCalledTimes toBeCalledTimes toHaveBeenCalledOnce calledOnce",
    "one of:{}": "oneOf toBeOneOf",
    "type:{}": "toBeInstanceOf toBeTypeOf instanceOf instanceof a an typeOf",
    "truthy": "toBeTruthy toHaveBeenCalled toBeCalled toBeVisible toBeInTheDocument ok isOk assert truthy called pass",
    "present": "toBeDefined exist exists isDefined",
    "close": "toBeCloseTo",
    "length": "toHaveLength length lengthOf",
    "throws": "toThrow toThrowError throw throws throwsAsync rejects rejected rejectedWith",
}
IMPORTED_ASSERTION = r"ok|(?:not)?(?:[dD]eep)?(?:[sS]trict)?[eE]qual|throws|rejects"

# For both languages.
LITERAL_TYPES = {
    r"-?\d+": "int float number integral real",
    r"-?\d[\d.e-]*": "float number real",
    r"b?'.*'": "str bytes string",
    r"(?i:true|false)": "bool boolean int",
}
RAISING = r"(?i)raises|warns|throw|reject"
RAISING_STATEMENT = r"\b(?:raise|throw|reject|warn|assert)\b"
HANDLER = r"\b(?:except|catch|suppress)\b"
CONDITION = r"\b(?:if|elif|else|case)\b"
FAILING_STATEMENT = r"(?:raise|throw)\b|(?:[\w.]+\.)?fail\("
# `not.toThrow()`, and the queries of Testing Library that throw if they find nothing.
CHECKED_BY_CALLING = r"not\.(?:toThrow|throw)|[nN]otThrow|\b(?:get|find)(?:All)?By[A-Z]"
MOCK_AFFIX = r"^(?:mocked|mock|fake|stub|spy)|(?:mock|stub|spy)$"
PAUSE = r"(?:\w+\.)?(?:sleep|delay|waitForTimeout)\([\d._]*\)"
TIMEOUT_OPTION = r",?\{?\btimeout[=:][\d._]+\}?"
# A condition about one of these is about the machine, not about a result.
ENVIRONMENT = word_set("os sys platform process")
ASSERTING_HELPER = r"_?(?:assert|expect)(?:[_A-Z]|$)"
# A handler that fails, or that keeps the error or hands it to a function.
PASSES_FAILURE_ON = (
    r"(?i)\b(?:raise|throw|reject|expect|assert|fail|done(?!\(\))|t\.\w+\(|append\(|push\()"
    r"|\w ?= ?e\w*\b|(?<![.\w])(?!catch|print|str|repr)\w+\(e\w*\)"
)
PRINTING = word_set("print debug info warn warning")
HARMLESS_CALLS = word_set("contextlib suppress catch skip xfail len str _ return False")
# These say nothing about what an assertion is about.
COMMON_WORDS = word_set(
    "self this len str int list dict set type raises call None True False null undefined true false not in is for if "
    "def function import from as with async else try test "
    "and or const let return await new length result results res response data value out output expect assert get"
)
