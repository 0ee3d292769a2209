"""The same verdict in every state that git can be in."""

import os
import shutil
import sys

import pytest

from support import CONTRACT, IN_SCOPE, OUT_OF_SCOPE, TITLE, TOKENS, Project

MARKED = {"shop/search/tokens.py": TOKENS + "# TODO: fold\n"}
BOTH = [("scope", "shop/cart/total.py"), ("todo", "shop/search/tokens.py")]
ODD_NAMES = ["café.py", "plan b/x.py", ":x.py", "a\nb.py", 'q"uote\t.py', "-rf", "[id].py", os.fsdecode(b"caf\xe9.py")]


def staged_and_committed(project, files=None, **env):
    """The findings, after making sure that the hook and the audit agree on them."""
    found = project.check(files, **env).found
    project.git("commit", "-qm", TITLE)
    assert project.judge("audit", "HEAD", **env).found == found
    return found


@pytest.mark.skipif(sys.platform != "linux", reason="other file systems refuse some of these names")
def test_odd_names(project):
    files = {
        f"{folder}{name}": f"# FIXME {folder} {n}\n" for folder in ("", "tests/") for n, name in enumerate(ODD_NAMES)
    }
    expected = [("scope", name) for name in ODD_NAMES] + [("todo", name) for name in files]
    assert staged_and_committed(project, files) == sorted(expected, key=str)
    assert project.run("activemd", "audit", LC_ALL="C", PYTHONIOENCODING="ascii").code == 1


def test_odd_bytes_keep_their_line_numbers(project):
    files = {
        "tests/latin.py": b"# gr\xf6\xdfer\n# TODO: 1\n",
        "tests/feed.py": b"a = 1\x0c\n# TODO: 2",
        "tests/crlf.py": b"\xef\xbb\xbfa = 1\r\n# TODO: 3\r\n",
        "tests/wide.py": "a = 1\r\n# TODO: 4\r\n".encode("utf-16"),
    }
    assert {(f["path"], f["line"]) for f in project.check(files).report["findings"]} == {(name, 2) for name in files}


def test_no_diff_setting_hides_anything(project):
    settings = {
        "diff.noprefix": "true",
        "diff.external": "true",
        "diff.renames": "copies",
        "diff.relative": "true",
        "diff.context": "9",
        "diff.hide.textconv": "true",
        "color.ui": "always",
        "log.showSignature": "true",
        "i18n.logOutputEncoding": "UTF-16",
        "core.abbrev": "5",
    }
    for key, value in settings.items():
        project.git("config", key, value)
    (project.path / ".git/info").mkdir(exist_ok=True)
    (project.path / ".git/info/attributes").write_text("tokens.py -diff\ntotal.py diff=hide\n")
    env = {"GIT_DIFF_OPTS": "-u7", "GIT_LITERAL_PATHSPECS": "1"}
    assert project.check(MARKED | OUT_OF_SCOPE, cwd="shop/cart", **env).found == BOTH
    project.run("git", "commit", "-qm", TITLE)
    assert project.judge("audit", cwd="db", **env).found == BOTH


def test_mode_changes_links_and_type_changes(project):
    (project.path / "shop/cart/total.py").chmod(0o755)
    (project.path / "link").symlink_to("nowhere")
    project.write({"db/001.sql": None})
    (project.path / "db/001.sql").symlink_to("../NEWS.md")
    project.git("add", "-A")
    assert staged_and_committed(project) == [
        ("frozen", "db/001.sql"),
        ("scope", "link"),
        ("scope", "shop/cart/total.py"),
    ]


def test_a_submodule_counts_even_if_git_is_told_to_ignore_it(project):
    project.git("config", "diff.ignoreSubmodules", "all")
    project.git("update-index", "--add", "--cacheinfo", f"160000,{project.git('rev-parse', 'HEAD')},vendor/lib")
    assert project.check().found == [("scope", "vendor/lib")]


def test_the_index_counts_and_an_intent_to_add_does_not(project):
    project.stage(MARKED | OUT_OF_SCOPE)
    project.write(IN_SCOPE | {"ACTIVE.md": CONTRACT.replace("shop/search/", "shop/"), "later.py": "A = 1\n"})
    project.git("add", "-N", "later.py")
    assert project.check().found == BOTH


def test_a_passing_index(project, tmp_path):
    shutil.copy(project.path / ".git/index", tmp_path / "index")
    project.write(OUT_OF_SCOPE)
    project.git("add", "-A", GIT_INDEX_FILE=str(tmp_path / "index"))
    assert project.check().found == []
    assert project.check(GIT_INDEX_FILE=str(tmp_path / "index")).rules == ["scope"]


@pytest.mark.parametrize(
    "command",
    [
        ("update-index", "--index-version", "4"),
        ("update-index", "--split-index"),
        ("sparse-checkout", "set", "--sparse-index", "shop"),
    ],
)
def test_index_formats(project, command):
    project.git(*command)
    assert staged_and_committed(project, MARKED | OUT_OF_SCOPE) == BOTH


@pytest.mark.parametrize("option", ["--object-format=sha256", "--ref-format=reftable"])
def test_repository_formats(tmp_path, option):
    project = Project(tmp_path / "project $HOME")
    if project.run("git", "init", "-qb", "main", option).code:
        pytest.skip(f"this git has no {option}")
    assert project.check({"ACTIVE.md": CONTRACT} | OUT_OF_SCOPE).rules == ["scope"]
    assert staged_and_committed(project.start(), MARKED | OUT_OF_SCOPE | {"shop/cart/total.py": "X = 1\n"}) == BOTH


def test_a_linked_worktree(project, tmp_path):
    project.git("worktree", "add", "-q", "-b", "side", tmp_path / "side")
    assert staged_and_committed(Project(tmp_path / "side"), MARKED | OUT_OF_SCOPE) == BOTH
    assert project.check().found == []


def test_a_replace_ref_hides_nothing(project):
    start, bad = project.git("rev-parse", "HEAD"), project.commit(OUT_OF_SCOPE)
    project.git("replace", bad, project.git("commit-tree", "-p", start, "-m", TITLE, f"{start}^{{tree}}"))
    assert project.judge("audit").rules == ["scope"]


def test_a_refusal_touches_nothing_but_the_cache(project):
    project.stage(MARKED | OUT_OF_SCOPE)
    project.write({"NEWS.md": "ä\n"})
    message = project.message_file("# comment\nbad title\n")

    def everything():
        files = (file for file in project.path.parent.rglob("*") if file.is_file() and file.parent.name != "compiled")
        return {file: (file.read_bytes(), file.stat().st_mtime_ns) for file in files}

    before = everything()
    assert project.activemd("check", "--message-file", message).code == 1
    assert everything() == before


def test_git_calls_do_not_grow_with_files_or_commits(project, tmp_path):
    log, spy = tmp_path / "calls", tmp_path / "bin/git"
    spy.parent.mkdir()
    spy.write_text(f'#!/bin/sh\necho >> "{log}"\nexec "{shutil.which("git")}" "$@"\n')
    spy.chmod(0o755)

    def calls(*command):
        log.write_text("")
        assert project.activemd(*command, PATH=f"{spy.parent}{os.pathsep}{os.environ['PATH']}").code == 1
        return len(log.read_text())

    counts = []
    for size in (2, 12):
        for number in range(size):
            project.commit({f"tests/c{size}_{number}.py": f"# TODO: {size} {number}\n", f"web/{size}_{number}": "x\n"})
        project.stage(
            {f"{folder}/s{size}_{n}.py": f"# XXX {folder} {n}\n" for n in range(size) for folder in ("tests", "web")}
        )
        counts.append((calls("check"), calls("audit")))
    assert counts[0] == counts[1]
