import json

import pytest

from support import CONTRACT

CONFIG = ".pre-commit-config.yaml"
HOOK = ".git/hooks/commit-msg"
FAULTS = {
    "no commit-msg hook": lambda project: project.write({HOOK: None}),
    "not executable": lambda project: (project.path / HOOK).chmod(0o644),
    "core.hooksPath": lambda project: project.git("config", "core.hooksPath", "elsewhere"),
    "keeps activemd from": lambda project: project.write(
        {CONFIG: project.read(CONFIG).replace("commit-msg, pre-push, manual", "manual")}
    ),
    "no activemd entry": lambda project: project.write({CONFIG: "repos: []\n"}),
    "did not reach": lambda project: project.write({CONFIG: project.read(CONFIG).replace("entry: ", "entry: true ")}),
    "ACTIVE.md:3": lambda project: project.commit({"ACTIVE.md": CONTRACT.replace("phase: 2", "phase: 7")}),
}


@pytest.fixture
def wired(project, monkeypatch, tmp_path):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    assert project.activemd("init").code == 0
    project.commit({})
    return project


def faults(project, **env):
    done = project.run("activemd", "doctor", "--format", "json", **env)
    found = [check for check in json.loads(done.out)["checks"] if check["state"] == "fault"]
    assert done.code == bool(found)
    assert all(check["fix"] for check in found)
    return [check["message"] for check in found]


def test_a_sound_repository_is_proved_by_a_trial_run(wired):
    wired.write({"NEWS.md": "unstaged\n"})
    done = wired.run("activemd", "doctor", cwd="shop")
    assert (done.code, "reached activemd" in done.out) == (0, True)
    assert faults(wired, SKIP="activemd") == ["SKIP turns activemd off in this shell"]


@pytest.mark.parametrize("name", FAULTS)
def test_each_fault_is_named_once(wired, name):
    FAULTS[name](wired)
    (message,) = faults(wired)
    assert name in message


def test_the_probe_is_no_way_round(wired):
    assert wired.run("git", "commit", "--allow-empty", "-m", "fix(a): b", ACTIVEMD_PROBE="1").code


def test_a_plain_hook_is_enough(project):
    project.write({"hooks/commit-msg": '#!/bin/sh\nexec activemd check --message-file "$1"\n'})
    (project.path / "hooks/commit-msg").chmod(0o755)
    project.git("config", "core.hooksPath", "hooks")
    assert faults(project) == []
