"""What a file's place or name frees from `shim`, and what stands in for a module."""

HOME = {
    "ACTIVE.md": "## Allowed files\n- `**`\n",
    "app/__init__.py": "",
    "app/scripts/__init__.py": "",
    "app/maths.py": "def half(a):\n    return a / 2\n",
    "app/no_op.py": "def half(a):\n    return a\n",
    "package.json": "{}\n",
    "web/shared.ts": "export default { port: 80 };\n",
}
FORWARDS = "from app.maths import half\n"
FROM_OWN_PATH = "import os, sys\nsys.path.append(os.path.dirname(__file__))\n"
FALLBACK = "try:\n    from app.maths import half\nexcept ImportError:\n    from app.{} import half\nA = half(1)\n"


def assert_refused(blank, refused, passed):
    assert blank.start(HOME).check(refused | passed).found == [("shim", path) for path in sorted(refused)]


def test_a_vendored_package_is_somebody_else_s(blank):
    passed = {"app/_vendor/old.py": FORWARDS, "third_party/ws/path.py": FROM_OWN_PATH}
    assert_refused(blank, {"app/vendor/old.py": FORWARDS}, passed)


def test_a_script_s_helper_may_start_from_its_own_folder(blank):
    refused = {"app/scripts/rules.py": FROM_OWN_PATH, "scripts/fixed.py": "import sys\nsys.path.append('../src')\n"}
    assert_refused(blank, refused, {"scripts/rules.py": FROM_OWN_PATH})


def test_a_tool_s_configuration_may_have_a_variant_in_its_name(blank):
    text = "export { default } from './web/shared';\n"
    assert_refused(blank, {"shared.old.ts": text}, {"vitest.config.e2e.ts": text})


def test_an_import_may_fall_back_to_a_stand_in(blank):
    assert_refused(blank, {"app/a.py": FALLBACK.format("sums")}, {"app/b.py": FALLBACK.format("no_op")})


def test_a_part_of_a_mock_is_no_second_name(blank):
    text = "import sys, app\nhub = Mock()\nsys.modules['hub.maths'] = {}.maths\n"
    assert_refused(blank, {"tests/test_a.py": text.format("app")}, {"tests/test_b.py": text.format("hub")})


def test_a_saved_module_may_be_put_back_under_its_name(blank):
    text = "import sys\nreal = sys.modules.get('app')\nsys.modules['{}'] = real\n"
    assert_refused(blank, {"tests/test_a.py": text.format("shop")}, {"tests/test_b.py": text.format("app")})
