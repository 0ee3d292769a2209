"""`task start --from`: what is allowed, what is committed, and what is said."""

import pytest

from support import AGENT, IN_SCOPE, OUT_OF_SCOPE, Project
from task_command_support import hook, refused
from task_support import FOLD, FOLD_CHECKPOINT, STANDING

PLAN = "docs/superpowers/plans/fold.md"
TEXT = """# Accents

### Task 1: Fold
**Files:**
- Modify: `tokens.py:1-2`
- Modify: `db/001.sql`
- Create: `build/out.js`

- [ ] Read `shop/cart/total.py`

### Task 2: Tell
**Files:**
- Create: `NEWS.md`
"""


@pytest.fixture
def shop(blank):
    contract = STANDING.replace("`shop/`, `tests/`, `db/`, `README.md`, `NEWS.md`, `package.json`", "`**`")
    return blank.start({"ACTIVE.md": contract, "SESSION_CHECKPOINT.md": None, ".gitignore": "build/\n.cursor/\n"})


def start_from(project, plan, *args, **options):
    return project.activemd("task", "start", "fold", "--from", plan, *args, **options)


def started_from(project, plan, *args, **options):
    done = start_from(project, plan, *args, **options)
    assert done.code == 0, done.text
    return done.out


def listed(project):
    return [line[3:-1] for line in project.read(FOLD).split("\n") if line.startswith("- `")]


def committed(project):
    return project.git("show", "--name-only", "--format=").split()


@pytest.mark.parametrize("is_staged", [False, True])
def test_a_new_plan_is_committed_with_a_task_that_allows_what_it_changes(shop, is_staged):
    (shop.stage if is_staged else shop.write)({PLAN: TEXT})
    said = started_from(shop, "superpowers/plans/fold.md", cwd="docs", **AGENT)
    assert listed(shop) == ["shop/search/tokens.py", "NEWS.md", PLAN]
    assert shop.read(FOLD).startswith(f"# Task\n\nPlan: `{PLAN}`\n\n## Goal\nAccents\n")
    assert (committed(shop), shop.git("status", "-sb")) == ([FOLD, FOLD_CHECKPOINT, PLAN], "## task/fold")
    assert said.split("\n")[1:] == [
        f"Allowed: shop/search/tokens.py, NEWS.md, {PLAN}",
        "Left out 3 paths:",
        f"  db/001.sql: frozen by `db/`, at ACTIVE.md:4 ({PLAN}:6)",
        f"  build/out.js: git ignores it ({PLAN}:7)",
        f"  shop/cart/total.py: only to be read ({PLAN}:9)",
        "",
    ]
    assert shop.check(IN_SCOPE | {PLAN: TEXT.replace("[ ]", "[x]")}).found == []
    assert shop.check(OUT_OF_SCOPE).rules == ["scope"]


def test_one_step_with_more_paths_and_a_goal(shop):
    shop.commit({PLAN: TEXT})
    shop.write({PLAN: TEXT + "- Create: `docs/accents.md`\n"})
    started_from(shop, PLAN, "--phase", "2", "--allow", "tests/", "--goal", "Tell users")
    assert listed(shop) == ["NEWS.md", "docs/accents.md", PLAN, "tests/"]
    assert shop.read(FOLD).startswith(f"# Task\n\nPlan: `{PLAN}` (2)\n\n## Goal\nTell users\n")
    assert (committed(shop), shop.git("status", "-s")) == ([FOLD, FOLD_CHECKPOINT], f"M {PLAN}")


def test_what_the_plan_forbids_is_taken_out_of_its_folder(shop):
    shop.write(
        {PLAN: "## Allowed files\n- `shop/` except `shop/cart/`\n## Do not touch\n- `shop/search/__init__.py`\n"}
    )
    started_from(shop, PLAN)
    assert listed(shop) == ["shop/", PLAN, "!shop/cart/", "!shop/search/__init__.py"]


CHANGE, GSD, STORY = "openspec/changes/fold/", ".planning/phases/02-fold/02-01-", "_bmad-output/stories/1-1-fold.md"
STEP = "- [ ] 1.1 Update `shop/search/tokens.py`\n"


@pytest.mark.parametrize(
    ("plan", "files", "own"),
    [
        (
            CHANGE,
            {CHANGE + "proposal.md": "## Why\nAccents.\n", CHANGE + "tasks.md": STEP},
            [CHANGE + "proposal.md", CHANGE + "tasks.md", CHANGE],
        ),
        (
            GSD + "PLAN.md",
            {GSD + "PLAN.md": "---\nfiles_modified:\n  - shop/search/tokens.py\n---\n"},
            [GSD + "PLAN.md", GSD + "SUMMARY.md", *(f".planning/{x}.md" for x in ("STATE", "ROADMAP", "REQUIREMENTS"))],
        ),
        (STORY, {STORY: STEP, "_bmad-output/sprint-status.yaml": ""}, [STORY, "_bmad-output/sprint-status.yaml"]),
        (
            "specs/001-fold",
            {"specs/001-fold/tasks.md": STEP, "specs/001-fold/spec.md": ""},
            ["specs/001-fold/tasks.md"],
        ),
    ],
)
def test_the_files_that_the_tool_writes_are_allowed(shop, plan, files, own):
    shop.commit(files)
    started_from(shop, plan)
    assert listed(shop) == ["shop/search/tokens.py", *own]


@pytest.mark.parametrize(("plan", "note"), [("../fold.md", "outside the repository"), (".cursor/a.md", "git ignores")])
def test_a_plan_that_git_cannot_keep_is_only_read(shop, plan, note):
    shop.write({plan: STEP})
    assert note in started_from(shop, plan)
    assert (listed(shop), committed(shop)) == (["shop/search/tokens.py"], [FOLD, FOLD_CHECKPOINT])


def test_a_worktree_gets_the_new_plan_and_this_checkout_keeps_it(shop):
    shop.write({PLAN: TEXT})
    assert "Delete the copy here" in started_from(shop, PLAN, "--worktree")
    there = Project(shop.path.parent)
    there.path /= "project-fold"
    assert (there.read(PLAN), shop.read(PLAN), there.git("status", "-s")) == (TEXT, TEXT, "")
    assert PLAN in committed(there)


@pytest.mark.parametrize(
    ("text", "args", "error"),
    [
        (None, (), "there is no plan at"),
        ("# Idea\nSearch should be nicer than `shop/cart/total.py`.\n", (), "no path to change was found"),
        ("- [ ] Update `db/001.sql`\n", (), "db/001.sql: frozen by `db/`, at ACTIVE.md:4"),
        (TEXT, ("--phase", "3"), "the plan has no step 3"),
        (b"\x89PNG\0\0\x01\xff\xfe\0", (), "this is not a text file"),
    ],
)
def test_bad_input_changes_nothing(shop, text, args, error):
    shop.write({PLAN: text} if text else {})
    assert error in refused(shop, lambda: start_from(shop, PLAN, *args))


def test_a_step_needs_a_plan(shop):
    command = ("task", "start", "fold", "--allow", "shop", "--phase", "1")
    assert "add --from PLAN" in refused(shop, lambda: shop.activemd(*command))


def test_a_refused_commit_leaves_the_plan_as_it_was(shop):
    shop.write({PLAN: TEXT})
    hook(shop, "commit-msg", "exit 1")
    refused(shop, lambda: start_from(shop, PLAN))


def test_an_agent_that_needs_a_person_is_given_the_whole_command(blank):
    shop = blank.start({"ACTIVE.md": STANDING, "SESSION_CHECKPOINT.md": None})
    shop.write({PLAN: TEXT})
    error = refused(shop, lambda: start_from(shop, "superpowers/plans/fold.md", "--phase", "2", cwd="docs", **AGENT))
    assert f"activemd task start fold --from={PLAN} --phase=2" in error
    assert "note: ticking off the plan takes an OK" in started_from(shop, PLAN)


def test_only_the_plan_that_a_task_starts_from_is_no_sprawl(shop):
    shop.write({"PLAN.md": STEP})
    started_from(shop, "PLAN.md", "--allow", "NOTES.md", **AGENT)
    assert shop.judge("audit").found == []
    shop.git("reset", "--soft", "HEAD~")
    assert shop.check({"NOTES.md": STEP}).found == [("sprawl", "NOTES.md")]


def test_a_new_folder_is_committed_whole_if_it_is_named(shop):
    files = {"specs/001-fold/spec.md": "# Accents\n", "specs/001-fold/tasks.md": STEP}
    shop.write(files)
    said = started_from(shop, "specs/001-fold/tasks.md", "--dry-run")
    assert "note: the changes in specs/001-fold/spec.md are not committed" in said
    assert "note" not in started_from(shop, "specs/001-fold", **AGENT)
    assert committed(shop) == [FOLD, FOLD_CHECKPOINT, *files]
