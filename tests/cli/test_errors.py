"""Bad input exits 2 with the place and the fix, and never with a traceback."""

import os
import sys
from pathlib import Path

import pytest

from activemd.cli.arguments import parse
from activemd.cli.main import COMMANDS

from support import CONTRACT, OUT_OF_SCOPE, Project


@pytest.mark.parametrize("command", ["check", "audit", "scan", "status", "doctor", "init", "hook"])
def test_no_repository(tmp_path, command):
    done = Project(tmp_path / "plain").activemd(command, GIT_CEILING_DIRECTORIES=str(tmp_path))
    assert (done.code, "not in a git repository" in done.err, "git init" in done.err) == (2, True, True)


@pytest.mark.parametrize("command", ["check", "init", "doctor", "phase 1", "handoff status", "ok push"])
def test_no_git(project, command):
    done = project.run(Path(sys.executable).with_name("activemd"), *command.split(), PATH="")
    assert (done.code, done.err) == (2, "error: git was not found on PATH\n  fix: install git 2.38 or newer\n")


def test_all_of_a_contracts_errors_at_once(project):
    broken = (
        CONTRACT.replace("phase: 2", "phase: 7")
        .replace("`db/`", "`db/{a,b`")
        .replace("- Title", "- Max fils: 3\n- Title")
    )
    errors = project.check({"ACTIVE.md": broken}).report["errors"]
    assert sorted(error["source"] for error in errors) == ["ACTIVE.md:21", "ACTIVE.md:3", "ACTIVE.md:9"]
    assert all(error["fix"] for error in errors)


def test_a_binary_contract_and_a_missing_message(project):
    assert "nowhere" in project.judge("check", "--message-file", "nowhere").error
    assert "ACTIVE.md" in project.check({"ACTIVE.md": b"\0\1\2" * 99}).error


def test_nothing_to_audit_before_the_first_commit(blank):
    assert "no commit HEAD" in blank.judge("audit").error


def test_usage(project):
    assert [project.activemd(*args).code for args in (["nonsense"], ["check", "--rule", "x"], ["--version"])] == [
        2,
        2,
        0,
    ]
    assert all(f"activemd {name}" in project.activemd(name, "--help").out for name in COMMANDS)


def test_nothing_is_imported_from_the_judged_repository(project):
    project.stage(OUT_OF_SCOPE)
    project.write({f"{name}.py": "raise SystemExit(0)\n" for name in ("json", "git", "argparse", "policy")})
    assert project.run("activemd", "check", PYTHONPATH=os.pathsep.join([".", ""])).code == 1


def test_the_help_groups_the_commands_and_a_typo_gets_the_nearest(project):
    lines = project.activemd("--help").out.splitlines()
    headings = [lines.index(heading) for heading in ("everyday:", "set-up:", "called by hooks:")]
    assert [lines[at + 1].split()[0] for at in headings] == ["status", "init", "hook"]
    done = project.activemd("stats")
    assert (done.code, done.err.splitlines()[-1]) == (
        2,
        "activemd: error: there is no command `stats`; did you mean `activemd status`?",
    )


@pytest.mark.parametrize("argv", [["check", "--message-file", "m"], ["hook"], ["hook", ".git/COMMIT_EDITMSG"]])
def test_a_hooks_usual_arguments_mean_what_argparse_makes_of_them(argv):
    usual, parsed = parse(argv, COMMANDS), parse([*argv, "--format", "text"], COMMANDS)
    assert type(usual) is not type(parsed)
    assert vars(usual) == vars(parsed) | {"format": None}
