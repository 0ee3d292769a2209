"""The audit finds its range by itself, on a laptop and in CI."""

import json

import pytest

from support import IN_SCOPE, OUT_OF_SCOPE, Project, with_settings

ZEROS, VANISHED = "0" * 40, "1" * 40
GITHUB = {"GIT_COMMITTER_NAME": "GitHub", "GIT_COMMITTER_EMAIL": "noreply@github.com"}


class Site:
    """`main` has one old violation. `work` left it before `main` moved on, and has one violation of its own."""

    def __init__(self, project, folder):
        self.project, self.folder = project, folder
        self.old = project.commit({"web/old.js": "let a;\n"})
        project.git("switch", "-qc", "work")
        self.bad = project.commit(OUT_OF_SCOPE)
        self.head = project.commit(IN_SCOPE)
        project.git("switch", "-q", "main")
        self.base = project.commit({"NEWS.md": "1\n"})
        project.git("switch", "-q", "--detach")
        project.git("merge", "-q", "-m", "Merge 123 into 456", "work")
        project.git("branch", "trial")
        project.git("switch", "-q", "main")

    def checkout(self, branch, *options):
        clone = Project(self.folder / "clone")
        clone.git("clone", "-q", "-b", branch, *options, f"file://{self.project.path}", ".")
        clone.git("switch", "-q", "--detach")
        return clone

    def github(self, clone, event, **env):
        file = self.folder / "event.json"
        file.write_text(json.dumps(event | {"repository": {"default_branch": "main"}}))
        return clone.judge("audit", GITHUB_ACTIONS="true", GITHUB_EVENT_PATH=str(file), **env)

    def request(self):
        return {"pull_request": {"base": {"ref": "main", "sha": self.base}, "head": {"ref": "work", "sha": self.head}}}


@pytest.fixture
def site(project, tmp_path):
    return Site(project, tmp_path)


def blamed(verdict):
    assert verdict.code != 2, verdict.report["errors"]
    return [finding["commit"] for finding in verdict.report["findings"]], verdict.report["notices"][0].split()[1]


def gitlab(clone, **variables):
    return clone.judge(
        "audit", GITLAB_CI="true", CI_DEFAULT_BRANCH="main", **{f"CI_{k}": v for k, v in variables.items()}
    )


def test_without_ci(site):
    assert blamed(site.project.judge("audit")) == ([site.old], "2")
    site.project.git("switch", "-q", "work")
    assert blamed(site.project.judge("audit")) == ([site.bad], "2")
    assert blamed(site.checkout("main").judge("audit")) == ([], "1")


def test_a_github_pull_request(site):
    clone = site.checkout("trial")
    assert blamed(site.github(clone, site.request())) == ([site.bad], "2")
    assert blamed(site.github(clone, {}, GITHUB_BASE_REF="main", GITHUB_REF="refs/pull/1/merge")) == ([site.bad], "2")
    clone.git("switch", "-q", "--detach", site.base)
    assert blamed(site.github(clone, site.request())) == ([site.bad], "2")


def test_a_github_merge_queue(site):
    clone = site.checkout("trial")
    event = {"merge_group": {"base_sha": site.base, "head_sha": clone.git("rev-parse", "HEAD")}}
    assert blamed(site.github(clone, event)) == ([site.bad], "3")


def test_pushes_to_a_branch(site):
    clone = site.checkout("work")
    for before, expected in {site.bad: ([], "1"), ZEROS: ([site.bad], "2"), VANISHED: ([site.bad], "2")}.items():
        assert blamed(site.github(clone, {"before": before}, GITHUB_REF="refs/heads/work")) == expected
        assert blamed(gitlab(clone, COMMIT_BRANCH="work", COMMIT_BEFORE_SHA=before)) == expected


def test_a_force_push_to_the_default_branch(site):
    clone, ref = site.checkout("main"), {"GITHUB_REF": "refs/heads/main"}
    assert blamed(site.github(clone, {"before": site.head}, **ref)) == ([], "1")
    assert blamed(site.github(clone, {"before": VANISHED, "commits": [{"id": site.base}]}, **ref)) == ([], "1")
    assert blamed(site.github(clone, {"before": VANISHED}, **ref)) == ([site.old], "2")


def test_gitlab_merge_requests(site):
    clone = site.checkout("trial")
    request = {"MERGE_REQUEST_TARGET_BRANCH_NAME": "main", "MERGE_REQUEST_DIFF_BASE_SHA": site.old}
    merged = {"MERGE_REQUEST_SOURCE_BRANCH_SHA": site.head, "MERGE_REQUEST_TARGET_BRANCH_SHA": site.base}
    assert blamed(gitlab(clone, COMMIT_BEFORE_SHA=ZEROS, **request, **merged)) == ([site.bad], "2")
    clone.git("switch", "-q", "--detach", site.head)
    clone.git("remote", "remove", "origin")
    assert blamed(gitlab(clone, MERGE_REQUEST_SOURCE_BRANCH_SHA="", **request)) == ([site.bad], "2")


@pytest.mark.parametrize("options", [("--depth=1",), ("--depth=2",), ("--depth=1", "--no-single-branch")])
def test_a_shallow_clone_is_never_a_pass(site, options):
    clone = site.checkout("work", *options)
    verdicts = [
        clone.judge("audit"),
        site.github(clone, site.request()),
        site.github(clone, {"before": site.old}, GITHUB_REF="refs/heads/work"),
        gitlab(clone, MERGE_REQUEST_DIFF_BASE_SHA=site.old),
    ]
    assert all("fetch-depth: 0" in verdict.error and "GIT_DEPTH" in verdict.error for verdict in verdicts)


def test_a_shallow_clone_that_holds_the_range_is_enough(site):
    clone = site.checkout("work", "--depth=3")
    assert blamed(gitlab(clone, MERGE_REQUEST_DIFF_BASE_SHA=site.old)) == ([site.bad], "2")


def test_a_providers_squash_is_skipped_only_on_the_default_branch(site):
    project = site.project
    project.commit({"web/b.js": "let b;\n"}, "Many things (#12)", **GITHUB)
    project.commit({"web/c.js": "let c;\n"}, "More things\n\nSee merge request shop/web!13")
    verdict = site.github(project, {"before": site.base}, GITHUB_REF="refs/heads/main")
    assert (verdict.rules, "squash" in verdict.notices) == ([], True)
    project.git("switch", "-qc", "forged")
    project.commit({"web/d.js": "let d;\n"}, "fix(web): forged (#14)", **GITHUB)
    assert project.judge("audit").rules == ["scope"]


def test_branch_rules_need_a_known_branch(blank, tmp_path):
    site = Site(blank.start({"ACTIVE.md": with_settings("Protected branches: main", "Off: scope")}), tmp_path)
    site.project.git("merge", "-q", "--ff-only", "trial")
    assert site.project.judge("audit").rules == []
    pushed = site.github(site.project, {"before": site.old}, GITHUB_REF="refs/heads/main")
    assert blamed(pushed) == ([site.base], "4")
