import re

import pytest
import yaml

from activemd.cli.setup import pre_commit_config
from activemd.policy.errors import CannotJudge
from activemd.policy.hosts import HOSTS

from support import AGENT, CONTRACT, with_settings
from task_support import task_files

CONFIG = ".pre-commit-config.yaml"
BARE = {"ACTIVE.md": None, "SESSION_CHECKPOINT.md": None}
OURS = pre_commit_config.our_entry("https://example.invalid/activemd", "1.10")
OTHER = "{repo: local, hooks: []}"
CONFIGS = [
    "",
    "# nur ein Kommentar: ä",
    "repos: []  # none\n",
    "repos:\n",
    f"---\n# top\nrepos:\n- {OTHER}  # why\n\n# next\nci: {{autofix_prs: false}}\n",
    f"repos: [{OTHER}]\ndefault_install_hook_types: [post-merge]  # ours\n",
    "default_install_hook_types:\n    - pre-commit  # one\nrepos:\n    -   repo: local  # two\n        hooks: []",
    "repos:\n  - repo: local\n    hooks:\n      - id: a\n        entry: |\n          x  # text\n\nfail_fast: true\n",
    "x: &hooks []\nrepos:\n  - repo: local\n    hooks: *hooks\n# end\nfail_fast: true\n",
    "exclude: ^vendor/  # no repos yet\n",
]


@pytest.fixture(autouse=True)
def _path(monkeypatch, tmp_path):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))


def snapshot(project):
    return {file: file.read_bytes() for file in project.path.rglob("*") if file.is_file()}


def follow(project, advice):
    for command in re.findall(r"(?m)^  (git .*)", advice):
        done = project.run("bash", "-c", command.replace("<ticket>", "SHOP-1").replace("<summary>", "x"))
        assert done.code == 0, done.text


@pytest.mark.parametrize("text", CONFIGS)
@pytest.mark.parametrize(("line_end", "bom"), [("\n", ""), ("\r\n", "\ufeff")])
def test_the_configuration_keeps_its_content_and_comments(text, line_end, bom):
    after = pre_commit_config.with_entry(CONFIG, (bom + text.replace("\n", line_end)).encode(), OURS)
    loaded, before = yaml.safe_load(after), yaml.safe_load(text) or {}
    assert loaded["repos"] == [*(before.get("repos") or []), OURS]
    assert {"pre-commit", "commit-msg", "pre-push"} <= set(loaded["default_install_hook_types"])
    assert all(comment.encode() in after for comment in re.findall("#.*", text))
    assert after.startswith(bom.encode())
    assert "\n" not in text or set(re.findall(rb"\r?\n", after)) == {line_end.encode()}
    assert pre_commit_config.with_entry(CONFIG, after, OURS) == after


@pytest.mark.parametrize("text", ["repos: [\n", "- a\n", "repos: 7\n"])
def test_a_configuration_that_cannot_be_read_is_left_alone(text):
    with pytest.raises(CannotJudge, match="left as it is"):
        pre_commit_config.with_entry(CONFIG, text.encode(), OURS)


@pytest.mark.parametrize("language", ["en", "de"])
def test_from_nothing_to_a_refusal(blank, language):
    project = blank.start(BARE | {"odd {a,b}*.txt": "x\n", ".env.test": "A=1\n"})
    before = snapshot(project)
    assert "Would write ACTIVE.md" in project.activemd("init", "--dry-run").out
    assert snapshot(project) == before
    said = project.activemd("init", "--lang", language, cwd="shop").out
    follow(project, said)
    assert "audit --what-if" in said
    assert project.read(CONFIG).startswith("# In each clone: install activemd and pre-commit, then run")
    assert project.judge("status").report["notices"] == []
    before = snapshot(project)
    assert "already" in project.activemd("init").out
    assert snapshot(project) == before
    assert "Protect tests: yes" in project.activemd("status").out
    assert ("Erlaubte Dateien" in project.read("ACTIVE.md")) == (language == "de")
    assert project.judge("status").report["not_enforced"] == project.judge("status").report["unmatched"] == []
    assert project.judge("explain", ".", ".env", "web/a.js").found == [("frozen", ".env"), ("scope", "web/a.js")]
    project.stage({"web/a.js": "let a;\n"})
    assert "web/a.js" in project.run("git", "commit", "-m", "feat: web").text


def test_an_existing_contract_is_kept_and_the_commit_still_passes(blank):
    project = blank.start({"SESSION_CHECKPOINT.md": None})
    follow(project, project.activemd("init").out)
    assert (project.read("ACTIVE.md"), project.git("status", "--porcelain")) == (CONTRACT, "")
    assert project.judge("audit").rules == []


def test_hosts_and_gates(blank):
    project = blank.start(BARE | {"Makefile": "test:\n\ttrue\n"})
    options = [f"--host={host}" for host in ("claude", "codex", "gemini", "cursor")]
    said = project.activemd("init", *options).out
    follow(project, said)
    assert "Gates: `make test` - guessed" in said
    assert (project.git("status", "--porcelain"), "already" in project.activemd("init", *options).out) == ("", True)
    assert "test: never run - `make test`" in project.activemd("status").out
    done = project.run("activemd", "doctor")
    assert (done.code, "Gemini" in done.out) == (0, True)


def test_hosts_added_later(project):
    follow(project, project.activemd("init").out)
    follow(project, project.activemd("init", "--host=claude").out)
    follow(project, project.activemd("init", "--host=gemini", "--host=cursor").out)
    assert project.judge("audit").rules == []


def test_an_empty_repository(blank):
    follow(blank, blank.activemd("init").out)
    assert blank.judge("explain", "src/a.py").found == []


@pytest.mark.parametrize(
    ("style", "fits", "misfits"),
    [
        ("deps: bump {0}", "deps: x", "x"),
        ("[SHOP-{0}] Fix it", "[SHOP-9] x", "fix: x"),
        ("Tidy up {0}", "anything", None),
    ],
)
def test_the_title_schema_follows_the_history(blank, style, fits, misfits):
    for number in range(3):
        blank.commit({"src/a.py": f"A = {number}\n"}, style.format(number))
    follow(blank, blank.activemd("init").out)
    assert blank.check(None, fits).rules == []
    assert misfits is None or blank.check(None, misfits).rules == ["title"]


def test_it_never_installs_where_hooks_are_turned_off(project):
    env = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "core.hooksPath", "GIT_CONFIG_VALUE_0": ""}
    done = project.activemd("init", **env)
    assert (done.code, "core.hooksPath" in done.err) == (2, True)
    assert not list(project.path.rglob("commit-msg"))


@pytest.mark.parametrize("language", ["en", "de"])
def test_from_nothing_to_a_task(blank, language):
    project = blank.start(BARE)
    said = project.activemd("init", "--tasks", "--lang", language).out
    follow(project, said)
    assert "activemd task start" in said
    assert not re.search("Phase|Goal|ziel|Next|Schritt|Status", project.read("ACTIVE.md"))
    assert project.judge("status").report["not_enforced"] == []
    assert "Protect tests: yes" in project.activemd("status").out
    follow(project, project.activemd("init", "--host=cursor").out)
    assert "start one before you edit" in project.read("AGENTS.md")
    assert not (project.path / "SESSION_CHECKPOINT.md").exists()
    assert "checkpoint" not in project.run("activemd", "doctor").out
    assert project.run("activemd", "task", "start", "fold", "--allow", "shop/search/", **AGENT).code == 0
    assert project.judge("explain", "shop/cart/total.py").rules == ["scope"]


def test_tasks_leave_an_existing_contract_as_it_is(blank):
    project = blank.start({"SESSION_CHECKPOINT.md": None})
    assert "Add the line `Tasks: optional`" in project.activemd("init", "--tasks").out
    assert (project.read("ACTIVE.md"), (project.path / "SESSION_CHECKPOINT.md").exists()) == (CONTRACT, False)


def test_instructions_follow_the_use_of_tasks_unless_they_were_edited(project):
    def instructions():
        said = project.activemd("init", "--host=cursor").out
        return said, project.read("AGENTS.md") + project.read(HOSTS["cursor"].rule_file.path)

    assert "task start" not in "".join(instructions())
    project.write(task_files())
    said, texts = instructions()
    assert ("now teach tasks" in said, texts.count("start one before you edit")) == (True, 2)
    project.write({"ACTIVE.md": with_settings("Tasks: agents")})
    project.write({"AGENTS.md": project.read("AGENTS.md").replace("At the start", "First")})
    assert instructions()[1].count("Only a person starts a task") == 1
