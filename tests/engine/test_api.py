"""The Python interface gives the commands' verdicts, from any folder."""

import inspect
import re

import pytest

from activemd.cli.formats.as_json import document
from activemd.engine import api

from support import AGENT, CONTRACT, IN_SCOPE, OUT_OF_SCOPE, ROOT, TITLE, approved

PAGE = (ROOT / "docs/api.md").read_text("utf-8")


def test_the_public_names_are_listed_and_documented():
    functions = {name for name, value in vars(api).items() if inspect.isfunction(value)}
    own = {name for name in functions if getattr(api, name).__module__ == api.__name__ and not name.startswith("_")}
    assert own == functions & set(api.__all__)
    assert [name for name in api.__all__ if not (getattr(api, name).__doc__ and f"`{name}" in PAGE)] == []


def test_the_example_in_the_docs_runs(project, monkeypatch, capsys):
    project.stage(OUT_OF_SCOPE)
    monkeypatch.chdir(project.path)
    exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], {})
    assert capsys.readouterr().out == re.search(r"```text\n(.*?)```", PAGE, re.DOTALL)[1]


def test_the_contract_in_force_is_the_committed_one(project):
    project.write({"ACTIVE.md": CONTRACT.replace("Current phase: 2", "Current phase: 1")})
    scope = api.read_contract(folder=project.path).scope
    assert scope.phase.name == "Fold accents"
    assert [paths.patterns() for paths in scope.allowed] == [("shop/search/", "tests/"), ("NEWS.md",)]


@pytest.mark.parametrize("content", [CONTRACT, CONTRACT.encode("utf-16")])
def test_a_contract_is_parsed_without_a_repository(content):
    assert [phase.id for phase in api.parse_contract(content).tracks[0].phases] == ["1", "2"]


@pytest.mark.parametrize("text", ["# Notes\n\nNothing here.\n", "Contract: docs/PLAN.md\n"])
def test_a_text_without_rules_cannot_be_judged(text):
    with pytest.raises(api.CannotJudge) as raised:
        api.parse_contract(text, "WORKING.md")
    assert raised.value.problems[0].source.path == "WORKING.md"


@pytest.mark.parametrize("message", [TITLE, "wip", approved("scope")])
def test_check_agrees_with_the_command(project, message):
    expected = project.check(OUT_OF_SCOPE, message).report
    assert document(api.check(message, folder=project.path)) == expected


def test_check_says_what_it_left_out_without_a_message(project):
    project.stage(IN_SCOPE)
    report = api.check(folder=project.path)
    assert (report.verdict, report.notices) == (
        "kept",
        ["there is no message, so the title and the overrides were not judged"],
    )


def test_an_agent_cannot_write_its_own_ok(project, monkeypatch):
    project.stage(OUT_OF_SCOPE)
    monkeypatch.setenv(*next(iter(AGENT.items())))
    assert [finding.rule for finding in api.check(approved("scope"), folder=project.path).broken] == [
        "scope",
        "override",
    ]


@pytest.mark.parametrize("commits", [(), ("HEAD~2..HEAD",), ("HEAD~1",)])
def test_audit_agrees_with_the_command(project, commits):
    project.commit(OUT_OF_SCOPE)
    project.commit(IN_SCOPE)
    report = api.audit(*commits, folder=project.path)
    assert (report.exit_code, document(report)) == project.judge("audit", *commits)
    assert [finding.rule for finding in report.findings] == ["scope"]


def test_explain_takes_paths_from_the_folder(project):
    report = api.explain("search/new.py", "cart/", folder=project.path / "shop")
    assert document(report) == project.judge("explain", "search/new.py", "cart/", cwd="shop").report
    assert [finding.path for finding in report.findings] == ["shop/cart/total.py"]
    assert api.explain("bench/run.py", phase="1", folder=project.path).verdict == "kept"


def test_scan_agrees_with_the_command(project):
    project.commit({"shop/cart/tax.py": "# TO" + "DO: add the rates\n"})
    assert document(api.scan(folder=project.path)) == project.judge("scan").report
    assert api.scan(folder=project.path).verdict == "broken"
    assert api.scan(rules=["shim"], folder=project.path).verdict == "kept"


def test_a_named_contract_is_found_from_the_folder(project):
    project.commit({"shop/RULES.md": "## Allowed files\n- `web/`\n"})
    assert api.read_contract(folder=project.path / "shop", contract="RULES.md").path == "shop/RULES.md"


@pytest.mark.parametrize(("function", "rules"), [(api.check, []), (api.audit, "scope"), (api.scan, ["scope"])])
def test_rules_that_would_judge_nothing_are_refused(project, function, rules):
    with pytest.raises(ValueError, match="rules must be"):
        function(rules=rules, folder=project.path)


def test_what_cannot_be_judged_is_raised(blank, tmp_path):
    for folder, cause in ((blank.path, "there is no contract"), (tmp_path, "not in a git repository")):
        with pytest.raises(api.CannotJudge, match=cause):
            api.check(TITLE, folder=folder)
