"""What `init` writes for the title rule and for lockfiles, and what it says about that."""

import pytest

from activemd.cli.setup import new_documents
from activemd.policy.contract import CONVENTIONAL_TYPES
from activemd.policy.reader.contract import read_contract
from activemd.repo.git import Git

LONG = "fix: " + "x" * 120
HISTORIES = {
    "empty": ([], {}, "no title to learn from"),
    "only a first commit": (["Initial commit"], {}, "no title to learn from"),
    "nine in ten": (["fix: a"] * 9 + ["Oops"], {}, "9 of the last 10"),
    "most": (["db: a"] * 8 + ["Oops"] * 2, {"title": "<scope>: <summary>", "warn_only": {"title"}}, "under 90%"),
    "no style": (["db: a", "Fold it"] * 5, {"title": "off"}, "at best 5 of the last 10"),
    "long titles": (["fix: a", LONG] * 2, {"max_title_length": 130}, "longer than the default"),
    "wrapped titles": (["fix: a", f"fix: a\n{'x' * 100}"], {"max_title_length": 110}, "2 of the last 2"),
    "endless titles": (["fix: a"] * 3 + [LONG * 2], {"warn_only": {"title"}}, "3 of the last 4"),
    "own types": (["fix: a"] * 6 + ["deps(a): b", "wip: c"] * 2 + ["fix: d"] * 10, {"types": "deps"}, "uses deps"),
    "tickets": (["A-1: a", "A-2. b", "A-3 c"], {"title": "<ticket><:|.|> <summary>"}, "3 of the last 3"),
    "tools": (["fix: a", 'Revert "b"', "Merge commit from fork", "1.0.1"], {}, "1 of the last 1"),
    "Azure": (["Merged PR 1: Fold it", "Merged PR 2: Split it"], {"title": "off"}, "at best 0 of the last 2"),
}


def with_history(project, titles):
    commit = "commit refs/heads/main\ncommitter A <a@example.invalid> 1 +0000\ndata {}\n{}\n"
    project.git("fast-import", stdin="".join(commit.format(len(title), title) for title in titles))
    return project


def planned(project, language="en", standing=False):
    with Git(project.path) as git:
        file = new_documents.planned_contract(git, language, ".pre-commit-config.yaml", standing)
    return read_contract(file.path, file.data).settings, "\n".join(file.notes)


@pytest.mark.parametrize("name", HISTORIES)
def test_the_settings_follow_the_history(blank, name):
    titles, changed, reason = HISTORIES[name]
    settings, notes = planned(with_history(blank, titles))
    usual = {"title": None, "types": "", "max_title_length": 100, "warn_only": set(), "lockfiles": "listed"}
    found = {key: getattr(settings, key) for key in usual}
    assert found | {"types": " ".join(settings.types[len(CONVENTIONAL_TYPES) :])} == usual | changed
    assert reason in notes


@pytest.mark.parametrize(("language", "standing"), [("en", True), ("de", False), ("de", True)])
def test_every_template_states_every_setting(blank, language, standing):
    with_history(blank, [LONG] * 7 + ["deps: a"] * 2 + ["Oops"] * 2).write({"web/yarn.lock": ""})
    settings, _ = planned(blank, language, standing)
    found = (settings.types[-1], settings.max_title_length, settings.warn_only, settings.lockfiles)
    assert found == ("deps", 130, {"title"}, "with their manifest")


def test_init_says_what_it_chose(blank):
    with_history(blank, ["fix: a"]).write({"uv.lock": ""})
    said = blank.activemd("init", "--dry-run").out
    assert "  Title: Conventional Commits - it fits 1 of the last 1" in said
    assert "  Lockfiles: with their manifest - uv.lock may change" in said
