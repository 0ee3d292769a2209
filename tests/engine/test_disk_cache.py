"""The cache of compiled files changes the time and nothing else, and no audit trusts it."""

import os
import random
import shutil
import sys

import pytest

from activemd.policy.plain_data import from_data, to_data
from activemd.policy.reader.checkpoint import read_checkpoint
from activemd.repo import disk_cache

from support import CONTRACT, IN_SCOPE, TITLE, checkpoint

FROZEN = {"db/x.sql": "select 1;\n"}
READER = {"markdown_it", "activemd.policy.reader", "dataclasses", "pathlib"}


def folder(project):
    return project.path / ".git/activemd/compiled"


def contract_entry(project):
    return next(entry for entry in folder(project).iterdir() if b'"Contract"' in entry.read_bytes())


def loaded_by_check(project):
    """Python may have loaded some of these for its own start, so they are forgotten first."""
    script = f"import sys; [sys.modules.pop(name, None) for name in {READER}]; from activemd.cli.main import main;"
    script += "main(['check', '--message-file', sys.argv[1]]); print(*sys.modules)"
    return set(project.run(sys.executable, "-c", script, str(project.message_file(TITLE))).out.split("\n")[-2].split())


def forge(project, old, new):
    for entry in folder(project).iterdir():
        stored = entry.read_bytes().partition(b"\n")[2].replace(old, new)
        entry.write_bytes(disk_cache._checksum(entry.name, stored) + b"\n" + stored)


def test_a_second_check_loads_no_reader_in_a_task_either(project):
    project.commit({"SESSION_CHECKPOINT.md": checkpoint()})
    assert project.activemd("task", "start", "fold", "--allow", "shop/search/").code == 0
    shutil.rmtree(folder(project), ignore_errors=True)
    project.stage(IN_SCOPE)
    assert loaded_by_check(project) >= READER
    assert not loaded_by_check(project) & {*READER, "argparse"}


def test_a_new_contract_holds_at_once(project):
    assert project.check(IN_SCOPE).found == []
    project.commit({"ACTIVE.md": CONTRACT.replace("`db/`", "`shop/`")})
    assert project.check({"shop/search/new.py": "N = 1\n"}).rules == ["frozen"]


def test_a_damaged_entry_changes_nothing(project):
    verdict, chance = project.check(FROZEN), random.Random(1)
    entry = contract_entry(project)
    whole = entry.read_bytes()
    cuts = [whole[:at] + b"x" + whole[at + 1 :] for at in chance.sample(range(len(whole)), 3)]
    for damaged in (b"", b"\xff\0", whole[:-9], whole.replace(b"db/", b"xy/"), *cuts):
        entry.write_bytes(damaged)
        assert project.check() == verdict
        assert entry.read_bytes() == whole


def test_a_cache_that_cannot_be_written_changes_nothing(project):
    verdict = project.check(FROZEN)
    shutil.rmtree(folder(project))
    folder(project).write_text("a file in the folder's place")
    assert project.check() == verdict


def test_a_link_among_the_entries_is_not_written_through(project):
    project.check(FROZEN)
    entry = contract_entry(project)
    entry.unlink()
    entry.symlink_to(project.path / "ACTIVE.md")
    assert project.check().rules == ["frozen"]
    assert project.read("ACTIVE.md") == CONTRACT


def test_only_the_commit_hook_believes_a_forged_entry(project):
    base = project.git("rev-parse", "HEAD")
    assert project.check(FROZEN).rules == ["frozen"]
    forge(project, b"db/", b"xy/")
    assert project.check().rules == ["scope"]
    tip = project.commit({})
    project.git("update-ref", "HEAD", base)
    assert project.judge("pre-receive", stdin=f"{base} {tip} refs/heads/main\n").rules == ["frozen"]
    project.git("update-ref", "HEAD", tip)
    assert project.judge("audit", "HEAD").rules == ["frozen"]
    assert project.judge("hook", PRE_COMMIT_FROM_REF=base, PRE_COMMIT_TO_REF=tip).rules == ["frozen"]


def test_other_code_does_not_use_an_entry(project, monkeypatch):
    project.check(FROZEN)
    forge(project, b"db/", b"xy/")
    monkeypatch.setattr(disk_cache, "_installed_code", lambda: b"the next version")
    assert project.check().rules == ["frozen"]


def test_an_entry_can_name_no_other_type(project):
    project.check(FROZEN)
    forge(project, b'"Contract"', b'"eval"')
    assert project.check().rules == ["frozen"]


def test_the_entry_that_is_in_use_outlasts_old_ones(project, monkeypatch):
    monkeypatch.setattr(disk_cache, "_MOST_ENTRIES", 3)
    project.check(FROZEN)
    forge(project, b"db/", b"xy/")
    for step in range(4):
        assert project.check({"SESSION_CHECKPOINT.md": checkpoint(next_action=f"Fold the accent {step}")}).rules == [
            "scope"
        ]
    assert len(list(folder(project).iterdir())) == 3


@pytest.mark.parametrize("updated", ["2026-03-02", "2026-03-02 10:00", "2026-03-02T10:00+05:30", "03/02/2026"])
def test_a_checkpoint_survives(updated):
    read = read_checkpoint("NOW.md", checkpoint(updated=updated).encode())
    assert repr(from_data(to_data(read))) == repr(read)


def test_another_user_leaves_no_state_folder(project, monkeypatch):
    other = os.geteuid() + 1
    monkeypatch.setattr(os, "geteuid", lambda: other)
    assert project.check(IN_SCOPE).found == []
    assert not folder(project).parent.exists()


def test_an_emoji_that_is_escaped_in_two_halves_is_frozen_at_first_too(blank):
    contract = '---\nallowed_files: ["src/"]\nfrozen: ["src/\\ud83d\\ude00.txt"]\n---\n'
    project = blank.start({"ACTIVE.md": contract})
    assert [project.check({"src/😀.txt": "a\n"}).rules for _ in range(2)] == [["frozen"]] * 2
