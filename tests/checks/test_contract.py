import json

import pytest

from support import CONTRACT, IN_SCOPE, OUT_OF_SCOPE, TITLE, approved, with_settings

CONFIG = ".pre-commit-config.yaml"
WIRED = """default_install_hook_types: [pre-commit, commit-msg]
repos:
- repo: https://example.invalid/activemd
  rev: v1
  hooks:
  - id: activemd
"""
HOST = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "activemd agent-hook"}]}]}}
OPEN = "## Allowed files\n- `**`\n"


@pytest.mark.parametrize(
    ("contract", "expected"),
    [
        (CONTRACT.replace("Fold accents in", "Falte Akzente in").replace("Search finds", "Suche findet"), []),
        (CONTRACT.replace("- `shop/search/`\n- `tests/`", "* `tests`\n* shop/search/ (the code)"), []),
        (with_settings("Max title length: 100"), []),
        (CONTRACT.replace("`shop/search/`", "`shop/`"), ["contract"]),
        (CONTRACT.replace("- `bench/`", "- `**`"), ["contract"]),
        (CONTRACT.replace("- `db/`", "- `db/` except `db/002.sql`"), ["contract"]),
        (CONTRACT.replace("Current phase: 2", "Current phase: 1"), ["contract"]),
        (with_settings("Off: contract"), ["contract"]),
        (with_settings("Checkpoint max age: 25h"), ["contract"]),
        (CONTRACT + "\n## Gate order\n1. unit: `true`\n", ["contract"]),
    ],
)
def test_only_the_compiled_rules_matter(project, contract, expected):
    assert project.check({"ACTIVE.md": contract}).rules == expected


def test_it_shows_the_rules_before_and_after(project):
    (finding,) = project.check({"ACTIVE.md": CONTRACT.replace("`shop/search/`", "`shop/`")}).report["findings"]
    assert "before: Allowed in phase 2: shop/search; after: Allowed in phase 2: shop" in finding["message"]


def test_an_approved_change_applies_to_its_own_commit(project):
    files = {"ACTIVE.md": CONTRACT.replace("`shop/search/`", "`shop/cart/`")} | IN_SCOPE | OUT_OF_SCOPE
    assert project.check(files).found == [("contract", "ACTIVE.md"), ("scope", "shop/cart/total.py")]
    assert project.check(None, approved("contract")).found == []
    assert project.check({"web/a.js": "let a;\n"}, approved("contract")).found == [("scope", "web/a.js")]


def test_a_change_cannot_choose_its_own_override_mode(project):
    files = {"ACTIVE.md": with_settings("Override: anyone")}
    assert project.check(files, approved("contract"), CURSOR_AGENT="1").rules == ["contract", "override"]


def test_moving_the_contract_is_free(project):
    assert project.check({"ACTIVE.md": None, "docs/ACTIVE.md": CONTRACT}).found == []


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        (WIRED.replace("v1", "v2"), []),
        (WIRED + "- repo: local\n  hooks: [{id: other, name: x, entry: 'true', language: system}]\n", []),
        (WIRED.replace("commit-msg]", "commit-msg, pre-push]") + "  - id: activemd-scan  # more\n", []),
        (WIRED + "    stages: [manual]\n", ["contract"]),
        (WIRED + "    args: [--contract, other.md]\n", ["contract"]),
        (WIRED + "ci: {skip: [activemd]}\n", ["contract"]),
        (WIRED.replace("example.invalid", "elsewhere.invalid"), ["contract"]),
        (WIRED.replace(", commit-msg", ""), ["contract"]),
        (WIRED.replace("id: activemd", "id: activemd-todo"), ["contract"]),
        (WIRED + "  ]\n", ["contract"]),
        (None, ["contract"]),
    ],
)
def test_our_entries_in_the_wiring(blank, config, expected):
    assert blank.start({"ACTIVE.md": OPEN, CONFIG: WIRED}).check({CONFIG: config}).rules == expected


def test_our_entries_in_hosts_and_other_hook_managers(blank):
    host, husky = ".claude/settings.json", ".husky/commit-msg"
    project = blank.start({"ACTIVE.md": OPEN, host: json.dumps(HOST), husky: 'activemd check --message-file "$1"\n'})
    assert (
        project.check({host: json.dumps(HOST | {"model": "x"}, indent=2), husky: "true\n" + project.read(husky)}).found
        == []
    )
    files = {host: json.dumps(HOST | {"disableAllHooks": True}), husky: 'activemd check --message-file "$1" || true\n'}
    assert project.check(files).found == [("contract", host), ("contract", husky)]


def test_the_adopting_commit_may_add_the_wiring_and_nothing_else(blank):
    project = blank.start({"ACTIVE.md": None, "SESSION_CHECKPOINT.md": None})
    assert project.check({"ACTIVE.md": CONTRACT, CONFIG: WIRED, "AGENTS.md": "Read ACTIVE.md\n"}).found == []
    assert project.check(OUT_OF_SCOPE).rules == ["scope"]


def test_an_existing_contract_may_be_wired_once(project):
    assert project.check({CONFIG: "repos: []\n"}).rules == ["scope"]
    assert project.check({CONFIG: WIRED}).rules == []
    project.commit({}, TITLE)
    assert project.check({CONFIG: WIRED + "# more\n"}).rules == ["scope"]


@pytest.mark.parametrize(
    ("script", "husky", "expected"),
    [
        (".githooks/commit-msg", "^9.1.7", ["contract"]),
        (".husky/commit-msg", "^8.0.3", ["contract"]),
        (".husky/commit-msg", "^9.1.7", []),
        (".github/workflows/a.yml", "^8.0.3", []),
    ],
)
def test_a_hook_may_gain_its_run_bit_and_not_lose_it(blank, script, husky, expected):
    package = json.dumps({"devDependencies": {"husky": husky}})
    project = blank.start({"ACTIVE.md": OPEN, script: "activemd check\n", "package.json": package})
    (project.path / script).chmod(0o755)
    project.stage({})
    assert project.check().rules == []
    project.commit({})
    (project.path / script).chmod(0o644)
    project.stage({})
    assert project.check().rules == expected


def test_a_link_runs_nothing_whatever_its_target_is_called(blank):
    project = blank.start({"ACTIVE.md": OPEN, ".githooks/commit-msg": "activemd check\n"})
    project.write({".githooks/commit-msg": None})
    (project.path / ".githooks/commit-msg").symlink_to("activemd check")
    project.stage({})
    assert project.check().rules == ["contract"]


def test_an_entry_is_ours_however_it_is_escaped(blank):
    host = ".claude/settings.json"
    project = blank.start({"ACTIVE.md": OPEN, host: json.dumps(HOST).replace("activemd", "\\u0061ctivemd")})
    assert project.check({host: "{}"}).rules == ["contract"]
