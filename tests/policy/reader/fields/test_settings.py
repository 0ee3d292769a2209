"""Settings and their values."""

from datetime import timedelta

import pytest

from activemd.policy.contract import Settings
from activemd.policy.errors import CannotJudge
from activemd.policy.reader.contract import read_contract

from reading import ALLOWED, SCOPE, read, read_with_scope

KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHqS5k0mFqT1"


def settings(*lines):
    return read_with_scope("## Commit contract\n" + "".join(f"- {line}\n" for line in lines))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("**Titel-Schema:** `[<phase>] <summary>` (z. B. `[2] Äpfel`)", {"title": "[<phase>] <summary>"}),
        ("Title: <type>: <summary>", {"title": "<type>: <summary>"}),
        (r"Title: `/^[A-Z]+-\d+ .+/`", {"title": r"/^[A-Z]+-\d+ .+/"}),
        ("Request-Titel prüfen: ja", {"check_request_title": True}),
        ("Protect tests: yes", {"protect_tests": True}),
        ("Tests schützen: ja", {"protect_tests": True}),
        ("Title: off", {"title": "off"}),
        ("Title: Conventional Commits", {}),
        ("Types: `feat`, fix | ops", {"types": ("feat", "fix", "ops")}),
        ("Maximum title length: 72 characters", {"max_title_length": 72}),
        ("Required trailers: Signed-off-by, `Refs:`", {"required_trailers": ("Signed-off-by", "Refs")}),
        ("MAX_FILES:12 (bookkeeping aside)", {"max_files": 12}),
        ("Max. Zeilen: 1.200", {"max_lines": 1200}),
        ("Max lines: off", {}),
        ("Checkpoint: `./notes/Stand.md`", {"checkpoint": "notes/Stand.md"}),
        ("Checkpoint: aus", {"checkpoint": "off"}),
        ("Checkpoint max age: 1 Tag 12h", {"checkpoint_max_age": timedelta(hours=36)}),
        ("Checkpoint max age: off", {"checkpoint_max_age": None}),
        ("Checkpoint max commits: 5", {"checkpoint_max_commits": 5}),
        ("Uniform folders: `src/`, lib", {"uniform_folders": ("src", "lib")}),
        (r"TODO needs ticket: `#\d+`", {"todo_ticket": r"#\d+"}),
        ("Off: `todo`, Shim and layout", {"off": {"todo", "shim", "layout"}}),
        ("Nur warnen: size — vorerst", {"warn_only": {"size"}}),
        ("Branches: `*`, `!release/*`", {"branches": ("*", "!release/*")}),
        ("Branches: all", {}),
        ("Protected branches:\n  - main\n  - `release/*`", {"protected_branches": ("main", "release/*")}),
        ("Trunk branches: next, `release/*`", {"trunk_branches": ("next", "release/*")}),
        ("Trunk branches: none", {"trunk_branches": ()}),
        ("Exempt authors: none", {"exempt_authors": ()}),
        ("Exempt authors: Zoë Bot, `x[bot]`", {"exempt_authors": ("Zoë Bot", "x[bot]")}),
        (
            f"Override: signed\n- Approvers: `{KEY} zoë`, {KEY}",
            {"override": "signed", "approvers": (f"{KEY} zoë", KEY)},
        ),
        ("Override trailer: `Mensch-OK`", {"override_trailer": "Mensch-OK"}),
        ("Phase advance: gates", {"phase_advance": "gates"}),
        ("Gate timeout: 90s", {"gate_timeout": timedelta(seconds=90)}),
        ("Max continuations: 0", {"max_continuations": 0}),
        ("Agent darf pushen: nein", {"agent_may_push": False}),
        ("Handoff review command: `x -p PROMPT`", {"handoff_commands": {"review": "x -p PROMPT"}}),
        ("Handoff rounds: 3", {"handoff_rounds": 3}),
    ],
)
def test_a_setting(line, expected):
    contract = settings(line)
    assert (contract.settings, contract.not_enforced) == (Settings(**expected), ())


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Max files: 3; max lines: 40", {"max_files": 3, "max_lines": 40}),
        ("Max files: ~~5~~ 7\n- ~~Max lines: 5~~", {"max_files": 7, "max_lines": None}),
        ("Title: `{type}: {summary}`", {"title": "<type>: <summary>"}),
        ("Required trailers: `Refs: <ticket>`", {"required_trailers": ("Refs",)}),
        ("Branches: all except main", {"branches": ("!main",)}),
        ("Override: `User-OK: <reason>`", {"override": "human"}),
    ],
)
def test_the_wording_of_a_setting(line, expected):
    settings = read(f"{ALLOWED}## Commit contract\n- {line}\n").settings
    assert {name: getattr(settings, name) for name in expected} == expected


def test_settings_with_paths_or_a_rule_in_their_label():
    found = settings("Exempt from todo: `vendor/`", "**Exempt from `todo`:** gen/", "Banned words in `src/`: Zoë, a b")
    assert {rule: paths.patterns() for rule, paths in found.settings.exempt.items()} == {"todo": ("vendor/", "gen/")}
    assert [(each.paths.patterns(), each.words) for each in found.settings.banned_words] == [
        (("src/",), ("Zoë", "a b"))
    ]


@pytest.mark.parametrize(
    "text",
    [
        f"---\ntitle: Suche\nmax_files: 3\noff: [todo]\n---\n{SCOPE}",
        f"{SCOPE}## Commit- und PR-Vertrag\n| Regel | Wert |\n|-|-|\n| Max files | 3 |\n| Off | todo |\n",
        f"Max files: 3\nOff: todo\nTitle: Suche\n{SCOPE}",
        f"{SCOPE}## Commit contract\n```yaml\nmax_files: 3\noff:\n  - todo\n```\n",
    ],
)
def test_where_settings_stand(text):
    assert read_contract("ACTIVE.md", text.encode()).settings == Settings(max_files=3, off={"todo"})


def test_scope_can_be_switched_off():
    assert read_contract("ACTIVE.md", b"## Commit contract\n- Off: scope\n").allowed == ()


def test_prose_with_a_colon_is_no_error():
    lines = ["Tests: green", "Max line length: 80", "Branch: `x`", "Checkpoint: update it before each commit"]
    lines += ["Branches: use feature branches only", "Example: `fix: x`", "PR body: say why"]
    contract = settings(*lines)
    assert (contract.settings, [remark.text for remark in contract.not_enforced]) == (Settings(), lines)


def test_all_faults_at_once():
    faults = {
        "Max fiels: 3": "did you mean `Max files`",
        "Exmpt from todo: `a/`": "did you mean `Exempt from`",
        "Max files 3": "did you mean `Max files: 3`",
        "Of: todo": "did you mean `Off`",
        "Max lines: viele": "whole number",
        "Off: todos": "`todo` for `todos`",
        "Exempt from colour: `a/`": "rule ids",
        "Title: `/(/`": "a template, a /regex/ or off",
        "TODO needs ticket: `[`": "regular expression",
        "Checkpoint max age: 24": "with its unit",
        "Override: signed": "has no approvers",
        "Gates before commit: unit": 'no gate "unit"',
        "Branches: feature branches": "branch patterns",
        "Handoff rounds: 2\n- Handoff rounds: 3": "another value on line 17",
    }
    with pytest.raises(CannotJudge) as caught:
        settings(*faults)
    said = [f"{problem.message} {problem.fix}" for problem in caught.value.problems]
    assert [wanted if wanted in text else text for wanted, text in zip(faults.values(), said, strict=True)] == [
        *faults.values()
    ]


@pytest.mark.parametrize("line", ["Offen: Tests", "Project tests: pytest", "Protect tests: never delete one"])
def test_prose_about_tests_is_listed_and_sets_nothing(line):
    contract = read_contract("ACTIVE.md", f"## Allowed files\n- `a`\n## Commit contract\n- {line}\n".encode())
    assert (contract.settings.sources, len(contract.not_enforced)) == ({}, 1)
