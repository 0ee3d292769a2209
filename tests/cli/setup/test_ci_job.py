"""`init --ci` writes a job that fits the repository."""

import shutil

import pytest
import yaml

from activemd.cli.setup import ci_job
from activemd.cli.setup.ci_commands import job_commands
from activemd.policy.first_wiring import adds_only_our_wiring
from activemd.repo.git import Git

from support import ROOT, with_settings

WORKFLOW, PIPELINE = ".github/workflows/activemd.yml", ".gitlab-ci.yml"
URL = "https://example.invalid/tools/activemd"
SOURCE = ("--repo", URL, "--rev", "v1")
BUILD = "build:\n  stage: make  # größer\n  script: [!reference [.setup, script], make]\n"
ON_REQUESTS = '$CI_PIPELINE_SOURCE == "merge_request_event"'
ON_TRUNKS = [ON_REQUESTS, "$CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH", "$CI_COMMIT_BRANCH =~ /^develop$/"]


@pytest.fixture(autouse=True)
def _no_git_hooks(monkeypatch):
    monkeypatch.setattr("activemd.cli.setup.runner.install_git_hooks", lambda *_: False)


def read(project, path):
    return list(yaml.load_all(project.read(path), yaml.BaseLoader))[-1]


@pytest.mark.parametrize(("provider", "path"), [("github", WORKFLOW), ("gitlab", PIPELINE)])
def test_the_job_is_written_once_and_its_commit_needs_no_ok(project, provider, path):
    assert f"Would write {path}" in project.activemd("init", "--ci", provider, "--dry-run").out
    assert project.git("status", "--porcelain") == ""
    assert path in project.activemd("init", "--ci", provider, *SOURCE).out.partition("git add")[2]
    assert f" pip install git+{URL}@v1\n" in project.read(path)
    project.commit({}, "ci(shop): audit")
    assert project.judge("audit", "HEAD").found == []
    assert "set up already" in project.activemd("init", "--ci", provider).out
    assert project.git("status", "--porcelain") == ""


def test_pushes_are_audited_on_the_real_trunks(blank):
    project = blank.start({"ACTIVE.md": with_settings("Trunk branches: 1.10, release/, `!release/old`")})
    project.git("branch", "-m", "trunk")
    project.git("switch", "-qc", "work")
    assert "cannot run yet" in project.activemd("init", "--ci", "github").out
    triggers = yaml.safe_load(project.read(WORKFLOW))[True]
    assert triggers["push"]["branches"] == ["trunk", "1.10", "release/**"]
    assert "edited" in triggers["pull_request"]["types"]
    project.activemd("init", "--ci", "gitlab")
    assert read(project, PIPELINE)["activemd"]["rules"][-1] == {"if": r"$CI_COMMIT_BRANCH =~ /^release\/.*$/"}


@pytest.mark.parametrize(
    "files", [{WORKFLOW: "name: mine\n"}, {".github/workflows/ci.yaml": "steps:\n  - uses: us/activemd@v1\n"}]
)
def test_a_workflow_is_neither_overwritten_nor_doubled(project, files):
    project.write(files)
    assert project.activemd("init", "--ci", "github").code == 0
    assert {str(f.relative_to(project.path)): f.read_text() for f in project.path.glob(".github/*/*")} == files


@pytest.mark.parametrize(
    ("before", "stage", "conditions"),
    [
        (f"stages: [.pre, make]\ndefault:\n  before_script: [npm ci]\n{BUILD}", "make", ["$CI_COMMIT_BRANCH"]),
        (f"stages: [make, test]\n{BUILD}  only: [merge_requests]", "test", ON_TRUNKS),
        (f"workflow:\n  rules: [when: always]\ninclude: a.yml\n{BUILD}", "make", [ON_REQUESTS, "$CI_COMMIT_BRANCH"]),
        ("spec:\n  inputs: {}\n---\ninclude: a.yml\n", ".pre", ["$CI_COMMIT_BRANCH"]),
        ("# activemd audit, one day\n", "test", ON_TRUNKS),
    ],
)
def test_the_job_joins_a_gitlab_pipeline(blank, before, stage, conditions):
    before = "\ufeff" + before.replace("\n", "\r\n")
    blank.write({PIPELINE: before})
    assert blank.activemd("init", "--ci", "gitlab", *SOURCE).code == 0
    after, job = blank.read(PIPELINE), read(blank, PIPELINE)["activemd"]
    assert after.startswith(before)
    assert after.count("\n") == after.count("\r\n")
    assert (job["stage"], [rule["if"] for rule in job["rules"]]) == (stage, conditions)
    assert adds_only_our_wiring(PIPELINE, before, after)


@pytest.mark.parametrize(
    "before", ["a: [\n", "{a: {script: make}}\n", "  a:\n    script: make\n", "- a\n", "\0a\0\0\1"]
)
def test_a_pipeline_that_we_cannot_add_to_stops_init(blank, before):
    blank.write({PIPELINE: before})
    ran = blank.activemd("init", "--ci", "gitlab")
    assert (ran.code, "was left as it is" in ran.err) == (2, True)
    assert (blank.git("status", "--porcelain"), blank.read(PIPELINE)) == (f"?? {PIPELINE}", before)


@pytest.mark.parametrize(
    ("repository", "hook", "source"),
    [
        ("git@git.example:us/activemd.git", {}, "git+ssh://git@git.example/us/activemd.git@v2"),
        ("/srv/a b/activemd", {}, "'git+file:///srv/a b/activemd@v2'"),
        ("local", {"additional_dependencies": ["six", "activemd==0.1.0"]}, "activemd==0.1.0"),
        ("local", {"entry": f"uvx --from git+{URL}@v3 activemd hook"}, f"git+{URL}@v3"),
        ("local", {"entry": "activemd hook"}, f"git+{URL}@v1"),
    ],
)
def test_the_job_installs_what_our_entry_names(repository, hook, source):
    ours = {"repo": repository, "rev": "v2", "hooks": [{"id": "activemd", "args": ["--contract=a b.md"]} | hook]}
    commands = job_commands({"repos": [{"repo": "other", "hooks": [{"id": "ruff"}]}, ours]}, URL, "v1")
    assert commands == (f"pip install {source}", "activemd audit --contract 'a b.md'")


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on PATH")
def test_actionlint_accepts_the_workflow_and_the_action(project):
    project.activemd("init", "--ci", "github", *SOURCE)
    uses = "      - uses: ./\n        with: {range: a..b, rules: scope, contract: A.md, python: python3}\n"
    project.write({".github/workflows/action.yml": project.read(WORKFLOW) + uses})
    shutil.copy(ROOT / "action.yml", project.path)
    shutil.copy(ROOT / "examples/shop" / WORKFLOW, project.path / ".github/workflows/shop.yml")
    assert project.run("actionlint") == (0, "", "")


def test_doctor_names_a_job_that_still_has_the_placeholder(project):
    assert "The job cannot run yet" in project.activemd("init", "--ci", "github").out
    with Git(project.path) as git:
        assert [each.text for each in ci_job.diagnose(git)] == [f"the CI job in {WORKFLOW} cannot install activemd"]
        project.write({WORKFLOW: project.read(WORKFLOW).replace("/path/to/activemd", f"git+{URL}@v1")})
        assert list(ci_job.diagnose(git)) == []
