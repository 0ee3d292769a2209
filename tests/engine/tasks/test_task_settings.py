"""`Tasks`, `Every task may change` and `Lockfiles`."""

import pytest

from activemd.engine.api import CannotJudge, Settings, parse_contract

from server_support import MERGE, Team
from support import AGENT, IN_SCOPE, OUT_OF_SCOPE, approved
from task_support import FOLD, STANDING, TYPO, begin, standing, task_files, task_text, with_tasks

NO_TASK = [("scope", "README.md")]


@pytest.mark.parametrize("branch", ["main", "work"])
@pytest.mark.parametrize(("value", "person", "agent"), [("optional", 0, 0), ("agents", 0, 1), ("required", 1, 1)])
def test_who_needs_a_task(blank, branch, value, person, agent):
    shop = with_tasks(blank, f"Tasks: {value}")
    shop.git("switch", "-qC", branch)
    assert shop.check(TYPO).found == NO_TASK * person
    verdict = shop.check(**AGENT)
    assert [finding["source"] for finding in verdict.report["findings"]] == ["ACTIVE.md:10"] * agent
    shop.commit({})
    assert shop.judge("audit").found == NO_TASK * person


@pytest.mark.parametrize(("value", "person", "agent"), [("optional", 0, 0), ("agents", 0, 1), ("required", 1, 1)])
def test_who_needs_an_ok_to_start_one(blank, value, person, agent):
    shop = with_tasks(blank, f"Tasks: {value}")
    shop.git("switch", "-qc", "work")
    refused = [("contract", FOLD), ("scope", "shop/search/tokens.py")]
    assert shop.check(task_files() | IN_SCOPE).found == refused * person
    assert shop.check(**AGENT).found == refused * agent
    shop.commit({}, approved("contract"))
    assert shop.check({"shop/search/a.py": "A = 1\n"}, **AGENT).found == []


@pytest.mark.parametrize("how", ["--no-ff", "--ff-only"])
def test_a_server_that_requires_tasks_holds_a_trunks_commits_to_theirs(blank, how):
    shop = with_tasks(blank, "Tasks: required")
    team = Team(shop)
    team.publish()
    begin(shop, message=approved("contract"))
    good = shop.commit(IN_SCOPE)
    shop.commit(OUT_OF_SCOPE)
    assert team.push().rules == ["scope"]
    shop.git("switch", "-q", "main")
    shop.git("merge", "-q", how, "-m", MERGE, good)
    assert team.push().found == []
    assert shop.judge("audit").found == []
    shop.commit({"shop/search/a.py": "A = 1\n"})
    assert team.push().rules == ["scope"]
    shop.git("reset", "-q", "--hard", "HEAD~")
    shop.commit(dict.fromkeys(task_files()))
    assert team.push().found == []
    assert shop.judge("audit", CI="true").found == []


def test_a_signed_server_takes_no_task_that_an_approver_did_not_start(blank):
    team = Team(blank)
    shop = with_tasks(blank)
    shop.git("branch", "early")
    shop.commit({"ACTIVE.md": team.signed(standing("Tasks: required"))})
    team.publish()
    for start in ("main", "early"):
        for files in ({}, task_files()):
            shop.git("switch", "-q", "--detach", start)
            shop.commit(files, approved("contract") if files else "chore(shop): nothing")
            shop.commit(IN_SCOPE)
            assert "scope" in team.push("refs/heads/work").rules
    shop.git("switch", "-qc", "task/fold", "main")
    team.approve(task_files(), "contract")
    shop.commit(IN_SCOPE)
    assert team.push().found == []


def test_every_task_may_change_what_the_setting_lists_unless_it_is_frozen(blank):
    shop = with_tasks(blank, "Every task may change: `CHANGES.md`, `db/`")
    before = shop.git("rev-parse", "HEAD")
    begin(shop)
    assert shop.check({"CHANGES.md": "Folded.\n", "db/002.sql": ""}).found == [("frozen", "db/002.sql")]
    shop.commit({"db/002.sql": None})
    shop.git("switch", "-qC", "main")
    assert shop.judge("audit", f"{before}..main").found == []


@pytest.mark.parametrize(
    ("manifest", "lockfile", "comes_along"),
    [
        *(("package.json", name, True) for name in ("package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock")),
        *(("pyproject.toml", name, True) for name in ("uv.lock", "poetry.lock")),
        ("Cargo.toml", "Cargo.lock", True),
        ("api/go.mod", "api/go.sum", True),
        ("Gemfile", "Gemfile.lock", True),
        ("shop.gemspec", "Gemfile.lock", True),
        ("composer.json", "composer.lock", True),
        ("crates/a/Cargo.toml", "Cargo.lock", True),
        ("apps/b/package.json", "pnpm-lock.yaml", True),
        ("web/package.json", "pnpm-lock.yaml", False),
        ("apps/b/package.json", "web/yarn.lock", False),
        ("api/go.mod", "go.sum", False),
        ("package.json", "Cargo.lock", False),
        ("db/package.json", "package-lock.json", False),
    ],
)
def test_a_lockfile_comes_along_with_a_manifest_that_it_locks(blank, manifest, lockfile, comes_along):
    files = {"ACTIVE.md": standing("Lockfiles: with their manifest").replace("`shop/`", "`**`")}
    shop = with_tasks(blank, files=files | {manifest: "", "web/yarn.lock": ""})
    begin(shop, text=task_text(manifest, "tests/"))
    assert shop.check({lockfile: "locked\n"}).found == ([] if comes_along else [("scope", lockfile)])


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        (STANDING, ["scope"]),
        (standing("Lockfiles: with their manifest"), []),
        (standing("Lockfiles: with their manifest").replace("- `db/`", "- `yarn.lock`"), ["frozen"]),
    ],
)
def test_lockfiles_need_no_task_and_frozen_wins(blank, text, rules):
    assert (
        with_tasks(blank, files={"ACTIVE.md": text, "package.json": ""}).check({"yarn.lock": "locked\n"}).rules == rules
    )


@pytest.mark.parametrize(
    ("text", "field", "value"),
    [
        (STANDING + "- **Tasks**: `required`\n", "tasks", "required"),
        (STANDING + "- Aufgaben: Agenten\n", "tasks", "agents"),
        (STANDING.replace("\n\n", "\n\nTasks: agents\n\n", 1), "tasks", "agents"),
        (f"---\nlockfiles: with their manifest\n---\n{STANDING}", "lockfiles", "with their manifest"),
    ],
)
def test_the_settings_are_read(text, field, value):
    assert getattr(parse_contract(text).settings, field) == value


def test_every_task_may_change_can_be_a_section():
    settings = parse_contract(STANDING + "\n## Every task may change\n- `A.md`\n- `B.md`\n").settings
    assert settings.every_task_may_change.patterns() == ("A.md", "B.md")


@pytest.mark.parametrize(
    "line", ["Tasks: sometimes", "Tasks: requierd", "Task: required", "Lockfile: with their manifest"]
)
def test_a_wrong_value_or_label_is_an_error(line):
    with pytest.raises(CannotJudge, match=r"ACTIVE\.md:11"):
        parse_contract(f"{STANDING}- {line}\n")


@pytest.mark.parametrize(
    "text",
    [
        f"{STANDING}- Tasks: one per commit\n- Task: SHOP-12\n- Lockfiles: never by hand\n- Tasks: none\n",
        f"---\ntasks: 3\ntask: fold\n---\n{STANDING}",
        STANDING.replace("\n\n", "\n\nTasks:\n- fold\n- test\n\n", 1),
        STANDING.replace("- `db/`", "- Lockfiles: `db/`").replace(" `db/`,", ""),
    ],
)
def test_the_same_labels_as_prose_stay_prose(text):
    contract = parse_contract(text)
    assert contract.settings == Settings(title="<type>(<scope>): <summary>")
    assert [paths.patterns() for paths in contract.frozen] == [("db/",)]


def test_a_manifest_that_does_not_exist_frees_nothing(blank):
    text = standing("Lockfiles: with their manifest").replace("package.json", "*.json")
    shop = with_tasks(blank, files={"ACTIVE.md": text})
    assert shop.check({"yarn.lock": "locked\n"}).rules == ["scope"]
    assert shop.check({"package.json": "{}\n"}).rules == []


def test_an_agent_that_may_not_start_a_task_cannot_leave_one_on_the_trunk(blank):
    assert with_tasks(blank, "Tasks: agents").check(task_files(), **AGENT).found == [("contract", FOLD)]


def test_a_refused_start_that_was_undone_may_land(blank):
    shop = with_tasks(blank, "Tasks: required")
    team = Team(shop)
    team.publish()
    begin(shop)
    shop.git("revert", "--no-edit", "HEAD")
    assert team.push().found == []
