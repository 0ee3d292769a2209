import json

import pytest

from support import CART, CONTRACT, OUT_OF_SCOPE, Project, with_settings

WIRED = json.dumps({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "activemd agent-hook"}]}]}})


@pytest.mark.parametrize("host", ["claude", "codex", "gemini", "cursor"])
def test_each_host_is_answered_in_its_own_form(project, editor, host):
    agent = editor(project, host)
    assert agent.edit("shop/search/größe.py") is None
    assert agent.edit(project.path / "shop/cart/größe.py").splitlines() == [
        "activemd denied this edit.",
        'scope: shop/cart/größe.py is outside phase 2 "Fold accents" (ACTIVE.md:16)',
        "allowed: shop/search/, tests/, NEWS.md",
        "Do not make this change by other means. If the task needs it, stop and ask the user.",
    ]


def test_a_path_is_judged_where_it_lands(project, editor, tmp_path):
    (project.path / "shop/search/cart").symlink_to("../cart")
    (project.path / "shop/search/total.py").symlink_to("../cart/total.py")
    (project.path / "tokens.py").symlink_to("shop/search/tokens.py")
    (tmp_path / "alias").symlink_to(project.path)
    agent = editor(project, folder=project.path / "shop/search")
    outside = ["../cart/total.py", "cart/total.py", "total.py", "cart/../x.py", tmp_path / "alias/db/2.sql"]
    inside = ["new/deep.py", "../cart/../search/a.py", "../../tokens.py", "../../ACTIVE.md", tmp_path / "note.txt"]
    assert [path for path in outside + inside if agent.edit(path)] == outside
    assert agent.tool("Delete", file_path="total.py") is None


def test_every_path_of_a_patch_counts(project, editor):
    agent = editor(project, "codex")
    patch = "*** Begin Patch\n*** Update File: shop/search/tokens.py\n{}@@\n-a\n+b\n{}*** End Patch\n".format
    assert "lib/t.py" in agent.tool("apply_patch", command=patch("*** Move to: lib/t.py\n", ""))
    assert "frozen: db/001.sql" in agent.tool("apply_patch", command=patch("", "*** Delete File: db/001.sql\n"))
    assert agent.tool("apply_patch", command=patch("", "+*** Add File: db/2\n *** Add File: db/3\n")) is None
    assert "db/a b" in agent.shell("cd db && apply_patch <<'E'\n*** Begin Patch\n*** Add File: a b\n+x\nE")
    assert "n.ipynb" in agent.tool("NotebookEdit", notebook_path="n.ipynb")


def test_what_no_commit_would_be_refused_for_passes(blank, editor):
    contract = CONTRACT.replace("- `db/`", "- `db/`\n- `.env*`")
    agent = editor(blank.start({"ACTIVE.md": contract, ".gitignore": "build/\n.env\n", "SESSION_CHECKPOINT.md": None}))
    blank.write({"scratch.txt": "x"})
    assert agent.edit("build/out.js") is None
    assert "frozen: .env" in agent.edit(".env")
    assert agent.edit("SESSION_CHECKPOINT.md") is None
    assert agent.tool("Delete", file_path="scratch.txt") is None
    assert "scope: missing.txt" in agent.tool("Delete", file_path="missing.txt")
    assert "shop/cart/total.py" in agent.tool("Delete", file_path="shop")


def test_a_conflict_may_be_resolved(project, editor):
    project.git("switch", "-qc", "other")
    project.commit(OUT_OF_SCOPE)
    project.git("switch", "-q", "main")
    project.commit(dict.fromkeys(CART, "SHIPPING = 9\n"))
    assert project.run("git", "merge", "other").code == 1
    assert editor(project).edit("shop/cart/total.py") is None


def test_a_grant_covers_its_own_paths_and_rules(project, editor):
    agent = editor(project)
    project.stage({"README.md": "x"})
    assert project.activemd("ok", "scope", "--reason", "only what is staged").code == 0
    assert agent.edit("shop/cart/total.py")
    assert project.activemd("ok", "scope", "--path", "shop/cart/total.py", "db", "--reason", "it is shared").code == 0
    assert [bool(agent.edit(path)) for path in ("shop/cart/total.py", "shop/cart/b.py", "db/2.sql")] == [
        False,
        True,
        True,
    ]


def test_editing_the_contract_does_not_widen_the_scope(project, editor):
    agent = editor(project)
    agent.write({"ACTIVE.md": CONTRACT.replace("- `tests/`", "- `shop/`")})
    assert "do not hold until a person" in agent.edit("shop/cart/total.py")


def test_a_warning_is_told_once(blank, editor):
    agent = editor(blank.start({"ACTIVE.md": with_settings("Warn only: scope")}))
    answer = agent.send("before", tool_name="Write", tool_input={"file_path": "a.py"})
    assert answer["hookSpecificOutput"]["additionalContext"].startswith("activemd warns: scope: a.py")
    assert agent.edit("a.py") is None


def test_each_path_answers_to_its_own_repository(project, editor, tmp_path):
    Project(tmp_path / "free").init().commit({"a.txt": "a"})
    Project(tmp_path / "early").init().start({"ACTIVE.md": CONTRACT.replace("Current phase: 2", "Current phase: 1")})
    agent = editor(project, "cursor", folder=tmp_path)
    paths = ["project/bench/a.py", "early/shop/search/a.py", "early/bench/a.py", "free/db/a.sql", "loose.txt"]
    assert [path for path in paths if agent.edit(path)] == paths[:2]
    text = agent.start()
    assert [name for name in ("project", "early", "free") if str(tmp_path / name) in text] == ["project", "early"]


def test_the_wiring_and_our_state_are_guarded(blank, editor):
    files = {"ACTIVE.md": CONTRACT.replace("- `tests/`", "- `.claude/`"), ".claude/settings.json": WIRED}
    agent = editor(blank.start(files))
    guarded = [".git/hooks/commit-msg", ".git/activemd/evidence.json", ".git/config"]
    assert [path for path in [*guarded, ".git/COMMIT_EDITMSG"] if agent.edit(path)] == guarded
    assert agent.edit(".claude/settings.json", '{"model": "x", ' + WIRED[1:]) is None
    assert "contract: " in agent.edit(".claude/settings.json", "{}")
    assert agent.tool("Edit", file_path=".claude/settings.json", old_string="activemd agent-hook", new_string="true")
    for value, is_denied in {"true": True, "1": True, '"yes"': True, "1,": True, "0": False, "false": False}.items():
        assert bool(agent.edit(".claude/settings.local.json", f'{{"disableAllHooks": {value}}}')) == is_denied


def test_an_edit_does_not_cost_a_hook_its_run_bit(blank, editor):
    hook, call = ".githooks/commit-msg", "activemd check\n"
    blank.write({hook: call})
    (blank.path / hook).chmod(0o755)
    agent = editor(blank.start({"ACTIVE.md": CONTRACT.replace("- `tests/`", "- `.githooks/`")}))
    blank.write({hook: call + "activemd scan\n"})
    assert agent.edit(hook, call) is None
    assert "contract: " in agent.edit(hook, "true\n")
