"""Which branches are trunks, and which range and track follow from that."""

import pytest

from server_support import FREEZING_TOKENS, Team
from support import CONTRACT, IN_SCOPE, OUT_OF_SCOPE, approved, with_settings

GITHUB = {"GIT_COMMITTER_NAME": "GitHub", "GIT_COMMITTER_EMAIL": "noreply@github.com"}
TRACKS = """# ACTIVE
## Frozen scope
- `db/`
## Allowed files
- `NEWS.md`
## Track A: Search
Branch: `search/*`
Allowed files: `shop/search/`
## Track B: Cart
Branch: `cart/*`
Allowed files: `shop/cart/`
"""


def request(project, into, source):
    return project.judge("audit", GITHUB_ACTIONS="true", GITHUB_BASE_REF=into, GITHUB_HEAD_REF=source)


@pytest.mark.parametrize(
    ("setting", "name", "is_trunk"),
    [
        ("", "develop", True),
        ("signed", "develop", False),
        ("Trunk branches: none", "develop", False),
        ("Trunk branches: `release/*`", "release/1", True),
        ("", "release/1", False),
    ],
)
def test_a_branch_does_not_answer_for_a_trunks_commits(blank, setting, name, is_trunk):
    team = Team(blank)
    blank.start({"ACTIVE.md": team.signed() if setting == "signed" else with_settings(setting or "Max files: 9")})
    team.publish()
    blank.git("switch", "-qc", "work")
    blank.commit(OUT_OF_SCOPE)
    team.publish(name)
    blank.commit(IN_SCOPE)
    assert blank.judge("audit").rules == ([] if is_trunk else ["scope"])


def test_a_local_develop_is_no_trunk_beside_a_remotes_main(project):
    Team(project).publish()
    project.git("switch", "-qc", "develop")
    project.commit(OUT_OF_SCOPE)
    project.commit(IN_SCOPE)
    assert project.judge("audit").rules == ["scope"]


def test_work_answers_to_the_nearest_trunk(project):
    team = Team(project)
    project.git("branch", "work")
    project.commit({"ACTIVE.md": FREEZING_TOKENS}, approved("contract"))
    team.publish()
    project.git("switch", "-q", "work")
    assert project.check(IN_SCOPE).rules == ["frozen"]
    project.git("commit", "-q", "--allow-empty", "--only", "-m", "chore(shop): open develop")
    team.publish("develop")
    assert project.check().rules == []


def test_a_squash_on_develop_accounts_for_its_paths_in_the_release_request(project):
    team = Team(project)
    team.publish()
    project.git("switch", "-qc", "develop")
    project.commit(OUT_OF_SCOPE | {"ACTIVE.md": FREEZING_TOKENS}, "Many things (#12)", **GITHUB)
    assert request(project, "main", "develop").rules == ["contract", "scope", "title"]
    team.publish("develop")
    assert request(project, "main", "develop").rules == []


@pytest.mark.parametrize(("branches", "source"), [("`!release/*`", "release/hot"), ("`agent/*`", "agent/one")])
def test_a_request_is_judged_if_the_contract_applies_to_either_end(blank, branches, source):
    blank.start({"ACTIVE.md": with_settings(f"Branches: {branches}")}).git("switch", "-qc", source)
    blank.commit(OUT_OF_SCOPE)
    assert request(blank, "main", source).rules == ["scope"]
    for base in ("main", blank.git("rev-parse", "main")):
        assert blank.judge("audit", f"{base}..HEAD").rules == ["scope"]


@pytest.mark.parametrize("options", [["--single-branch"], ["--depth=1"]])
@pytest.mark.parametrize("name", ["work", "trunk"])
def test_a_clone_without_the_trunk_is_told_what_to_fetch(project, name, options):
    team = Team(project)
    team.publish()
    project.commit(OUT_OF_SCOPE)
    project.commit(IN_SCOPE)
    team.publish(name)
    clone = team.clone("-b", name, *options)
    verdict = clone.judge("audit")
    assert "lacks the default branch" in verdict.error
    assert clone.run("sh", "-c", verdict.report["errors"][0]["fix"]).code == 0
    assert clone.judge("audit").rules == ["scope"]


@pytest.mark.parametrize(
    "env", [{"CI": "true"}, {"JENKINS_URL": "x"}, {"GITHUB_ACTIONS": "true"}, {"GITLAB_CI": "true"}]
)
def test_ci_on_a_trunk_with_no_before_judges_all_since_adoption(project, env):
    team = Team(project)
    project.commit(OUT_OF_SCOPE)
    project.commit(IN_SCOPE)
    team.publish()
    assert (project.judge("audit").rules, project.judge("audit", **env).rules) == ([], ["scope"])


def test_a_pipeline_in_a_fork_does_not_take_the_forks_main_for_the_target(project):
    team, base = Team(project), project.git("rev-parse", "HEAD")
    project.commit(OUT_OF_SCOPE, "fix(cart): x\n\nSee merge request shop/web!13")
    team.publish()
    values = {"TARGET_BRANCH_NAME": "main", "DIFF_BASE_SHA": base, "PROJECT_ID": "1", "SOURCE_PROJECT_ID": "2"}
    env = {f"CI_MERGE_REQUEST_{name}": value for name, value in values.items()}
    assert project.judge("audit", GITLAB_CI="true", CI_PROJECT_ID="2", **env).rules == ["scope"]


def test_a_branch_of_no_track_has_only_the_lists_of_every_track(blank):
    blank.start({"ACTIVE.md": TRACKS}).git("switch", "-qc", "typo")
    assert "no track names this branch" in blank.activemd("status").out
    assert blank.check({"NEWS.md": "typo\n"}).found == []
    assert blank.check(IN_SCOPE).rules == ["scope"]
    assert blank.check(None, approved("scope")).found == []
    blank.commit({})
    assert blank.judge("audit").rules == ["scope"]
    blank.git("switch", "-q", "main")
    assert blank.judge("audit", "main..typo").rules == ["scope"]
    blank.git("merge", "typo")
    assert blank.judge("audit").found == []


def test_a_branch_off_develop_answers_to_develop_after_a_release(project):
    team = Team(project)
    team.publish("develop")
    project.git("branch", "work")
    project.commit({"ACTIVE.md": FREEZING_TOKENS}, approved("contract"))
    team.publish()
    project.git("switch", "-q", "work")
    assert project.check(IN_SCOPE).rules == []


@pytest.mark.parametrize(("remote", "expected"), [("deploy", ["scope"]), ("upstream", [])])
def test_only_an_upstream_counts_beside_the_first_remote(project, remote, expected):
    Team(project).publish()
    project.commit(OUT_OF_SCOPE)
    project.git("remote", "add", remote, project.path)
    project.git("fetch", "-q", remote)
    project.commit(IN_SCOPE)
    assert project.judge("audit").rules == expected


@pytest.mark.parametrize("catches_up", [False, True])
def test_a_trunks_history_holds_a_merged_branch_to_what_was_frozen_then(project, catches_up):
    project.git("branch", "work")
    project.commit({"ACTIVE.md": FREEZING_TOKENS}, approved("contract"))
    project.git("switch", "-q", "work")
    project.commit(IN_SCOPE)
    if catches_up:
        project.git("merge", "--no-edit", "main")
    project.git("switch", "-q", "main")
    project.git("merge", "--no-edit", "work")
    assert project.judge("audit").rules == ["frozen"]


def test_what_main_did_before_the_contract_landed_is_not_judged(blank):
    blank.start({"ACTIVE.md": None, "SESSION_CHECKPOINT.md": None}).git("switch", "-qc", "adopt")
    blank.commit({"ACTIVE.md": CONTRACT})
    blank.git("switch", "-q", "main")
    blank.commit({"db/002.sql": "select 2;\n"})
    blank.git("merge", "--no-edit", "adopt")
    assert blank.judge("audit").found == []


def test_a_hook_runners_start_of_a_forced_push_is_not_the_target(project):
    start = project.git("rev-parse", "HEAD")
    project.commit({"db/002.sql": "select 2;\n"}, approved("frozen"))
    Team(project).publish()
    project.git("reset", "-q", "--hard", start)
    values = {"FROM_REF": start, "TO_REF": project.commit(IN_SCOPE), "REMOTE_NAME": "origin"}
    env = {f"PRE_COMMIT_{name}": value for name, value in values.items()}
    assert project.judge("hook", PRE_COMMIT_REMOTE_BRANCH="refs/heads/main", **env).rules == ["frozen"]
