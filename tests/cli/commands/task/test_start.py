import shutil

import pytest

from server_support import Team
from support import AGENT, IN_SCOPE, OUT_OF_SCOPE, Project
from task_command_support import hook, last_message, refused, signing_key, start, started, state
from task_support import FOLD, FOLD_CHECKPOINT, STANDING, TYPO, begin, task_files, with_tasks


@pytest.fixture
def shop(blank):
    return with_tasks(blank)


def test_on_a_trunk_it_makes_the_branch_and_commits_only_its_two_files(shop):
    shop.write({"notes.txt": "mine\n"})
    started(shop, "--goal", "Fold accents", allow=("search/", "*.py", "../README.md"), cwd="shop", **AGENT)
    assert shop.git("status", "-sb") == "## task/fold\n?? notes.txt"
    assert shop.git("show", "--name-only", "--format=").split() == [FOLD, FOLD_CHECKPOINT]
    assert last_message(shop) == "chore(activemd): start the task fold"
    assert "## Goal\nFold accents\n\n## Allowed files\n- `shop/search/`\n- `shop/*.py`\n- `README.md`\n" in shop.read(
        FOLD
    )
    assert shop.check(IN_SCOPE | {"notes.txt": None}, **AGENT).report["findings"] == []
    assert shop.check(OUT_OF_SCOPE).rules == ["scope"]
    assert shop.git("rev-parse", "--abbrev-ref", "@{-1}") == "main"


@pytest.mark.parametrize("place", [("-c", "work"), ("-c", "task/Äpfel"), ("--detach",)])
def test_elsewhere_it_stays(shop, place):
    shop.git("switch", "-q", *place)
    branch = shop.git("branch", "--show-current")
    started(shop, name="Äpfel")
    assert (shop.git("branch", "--show-current"), shop.judge("audit").found) == (branch, [])


def test_a_worktree_leaves_this_checkout_as_it_is(shop):
    shop.git("switch", "-qc", "side")
    shop.commit(TYPO)
    shop.git("switch", "-q", "main")
    shop.git("merge", "--no-ff", "--no-commit", "side")
    shop.write(OUT_OF_SCOPE)
    before, there = shop.git("status", "-sb"), Project(shop.path.parent).path / "project-fold"
    assert f"cd {there}" in started(shop, "--worktree", **AGENT)
    assert (shop.git("status", "-sb"), Project(there).git("status", "-sb")) == (before, "## task/fold")
    assert Project(there).check(OUT_OF_SCOPE).rules == ["scope"]


def test_a_dry_run_writes_nothing_at_all(shop):
    def files():
        return {file: file.is_file() and file.read_bytes() for file in shop.path.parent.rglob("*")}

    before = files()
    said = started(shop, "--dry-run", "--worktree")
    assert ("- `shop/search/`" in said, "task/fold" in said, files()) == (True, True, before)
    assert start(shop, "--dry-run", allow=["db/"]).code == 2


@pytest.mark.parametrize("goal", ["a\n## Allowed files\n- `**`\nOff: scope", "Frozen: shop/ | `x` <!--", "```", ""])
def test_a_goal_stays_text(shop, goal):
    started(shop, f"--goal={goal}", allow=("shop/search/", "tests/a b.txt", "tests/[id]/"))
    assert shop.judge("status").report["not_enforced"] == []
    assert shop.check(IN_SCOPE | OUT_OF_SCOPE | {"tests/a b.txt": "x\n"}).found == [("scope", "shop/cart/total.py")]


def test_the_checkpoint_is_left_out_if_off_and_not_committed_if_ignored(blank):
    shop = with_tasks(blank, files={".gitignore": "SESSION_CHECKPOINT.md\n"})
    assert "not committed" in started(shop)
    assert (shop.git("ls-files", ".tasks"), "next_action" in shop.read(FOLD_CHECKPOINT)) == (FOLD, True)
    shop.git("switch", "-q", "main")
    shop.commit({"ACTIVE.md": STANDING + "- Checkpoint: off\n"})
    started(shop, name="bare")
    assert [file.name for file in (shop.path / ".tasks/bare").iterdir()] == ["ACTIVE.md"]


def test_a_german_contract_gets_a_german_task(blank):
    shop = with_tasks(blank, files={"ACTIVE.md": "## Erlaubte Dateien\n- `shop/`\n"})
    started(shop)
    assert "## Erlaubte Dateien" in shop.read(FOLD)
    assert shop.check(IN_SCOPE).report["findings"] == []


@pytest.mark.parametrize(
    ("settings", "name", "goal", "message"),
    [
        ("Title: `[<ticket>] <summary>`", "fold", "See SHOP-7.", "[SHOP-7] start the task fold"),
        ("Title: `/^[A-Z]+-\\d+: .+/`", "shop-7-fold", "", "SHOP-7: start the task shop-7-fold"),
        ("Title: `<feat|fix>: <summary>`\n- Max title length: 20", "fold", "", "feat: start fold"),
        ("Required trailers: Signed-off-by", "x", "", "Signed-off-by: Tëst <test@example.invalid>"),
    ],
)
def test_the_message_fits(blank, settings, name, goal, message):
    shop = with_tasks(blank, files={"ACTIVE.md": f"{STANDING.partition('- Title')[0]}- {settings}\n"})
    started(shop, "--goal", goal, name=name, **AGENT)
    assert (last_message(shop).endswith(message), shop.judge("audit").found) == (True, [])


def test_if_no_title_fits_an_agent_gives_one_and_a_person_approves(blank):
    shop = with_tasks(blank, files={"ACTIVE.md": STANDING.replace("<type>(<scope>)", "<ticket>")})
    assert "with -m" in refused(shop, lambda: start(shop, **AGENT))
    started(shop, "-m", "SHOP-1: go", "--worktree", name="own", **AGENT)
    assert "OK for title" in started(shop)
    assert shop.judge("audit").found == []


@pytest.mark.parametrize("settings", [("Tasks: agents",), ("Tasks: required", "Branches: main"), ("Override: anyone",)])
def test_an_agent_that_would_need_an_ok_is_refused_without_any_hook(blank, settings):
    shop = with_tasks(blank, *settings)
    if "Tasks" not in settings[0]:
        begin(shop, "first")
    said = refused(shop, lambda: start(shop, "--goal", "it's $HOME", **AGENT))
    assert "ask the user" in said
    assert shop.run("bash", "-c", said[said.index("activemd task start") :].splitlines()[0]).code == 0
    assert ("User-OK: contract" in last_message(shop)) == (settings[0] != "Tasks: agents")
    assert ("it's $HOME" in shop.read(FOLD), shop.judge("audit").found) == (True, [])


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="needs the OpenSSH client")
def test_the_oks_of_start_and_allow_are_signed(blank, tmp_path):
    key, settings = signing_key(tmp_path)
    shop = with_tasks(blank, "Tasks: required", *settings)
    assert "could not sign" in refused(shop, lambda: start(shop, "--key", "missing"))
    assert "signed OK" in started(shop, "--key", key)
    assert shop.activemd("task", "allow", "tests/", "--reason", "it needs tests", "--key", key).code == 0
    assert [each["verified"] for each in shop.judge("audit").report["waived"]] == [True, True]


def test_unsafe_names_and_bad_paths(shop):
    before = state(shop)
    for name in ("", "..", "a/b", "a\\b", ".a", "-a", "a b", "a.lock", "a..b", "a.", "NUL", "com1.x", "a\n", "ä" * 51):
        assert "no safe name" in start(shop, name=name).err
    for path in ("../x", "/tmp/x", "~/x", "", "shop/{a", ".git/hooks/", "shop/a`b", "shop/a\nb", "!shop/"):
        assert start(shop, allow=[path]).code == 2, path
    assert "--allow" in shop.activemd("task", "start", "fold").err
    assert state(shop) == before


def on_remote_only(shop):
    team = Team(shop)
    team.publish()
    begin(shop)
    team.publish("theirs")
    shop.git("switch", "-q", "main")
    shop.git("branch", "-qD", "task/fold")


def pruned_since(shop):
    shop.git("branch", "old")
    shop.commit(task_files())
    shop.git("rm", "-qr", ".tasks")
    shop.commit({})
    shop.git("switch", "-q", "old")


def unreadable_task(shop):
    begin(shop, "first")
    shop.commit({".tasks/first/ACTIVE.md": "# Nothing\n"})


def merging(shop):
    begin(shop, "first")
    shop.git("switch", "-q", "main")
    shop.git("merge", "--no-ff", "--no-commit", "task/first")


OBSTACLES = {
    "exists here": lambda shop: shop.write({".tasks/FOLD/x": ""}),
    "exists on origin/theirs": on_remote_only,
    "has landed since": pruned_since,
    "branch task/Fold exists": lambda shop: shop.git("branch", "task/Fold"),
    "beside the branch task": lambda shop: shop.git("branch", "task"),
    "activemd init --tasks": lambda shop: shop.commit({"ACTIVE.md": None}),
    "init.defaultBranch": lambda shop: shop.git("branch", "-m", "odd"),
    ".gitignore:1": lambda shop: shop.commit({".gitignore": ".*/\n"}),
    "a file or a link": lambda shop: (shop.path / ".tasks").symlink_to("shop"),
    "first/ACTIVE.md": unreadable_task,
    "git merge --abort": merging,
    "changes in shop/cart/total.py": lambda shop: shop.write(OUT_OF_SCOPE),
    "changes in README.md": lambda shop: shop.stage(TYPO),
}


@pytest.mark.parametrize("said", OBSTACLES)
def test_an_obstacle_is_named_and_nothing_changes(shop, said):
    OBSTACLES[said](shop)
    assert said in refused(shop, lambda: start(shop))


@pytest.mark.parametrize("options", [(), ("--worktree",)])
def test_a_refused_commit_leaves_nothing_behind(shop, options):
    hook(shop, "commit-msg", "exit 1")
    assert "did not make the commit" in refused(shop, lambda: start(shop, *options))


@pytest.mark.parametrize("kind", ["pre-commit", "post-commit"])
def test_ctrl_c_waits_for_the_hook_and_leaves_nothing_behind(shop, kind):
    hook(shop, kind, 'echo > busy; kill -INT "$STARTER"; sleep 0.5; rm busy')
    before = state(shop)
    done = shop.run("sh", "-c", "STARTER=$$ exec activemd task start fold --allow shop/ >/dev/null 2>&1")
    assert (done.code, state(shop)) == (130, before)


def test_what_a_hook_stages_is_in_the_index_afterwards(shop):
    hook(shop, "pre-commit", f"echo >> {FOLD}; git add {FOLD}")
    started(shop)
    assert shop.git("status", "--porcelain") == ""


CLOSING = STANDING.replace("- `db/`\n", "- `db/`, except `db/README.md`\n- `*.lock`\n", 1)


@pytest.mark.parametrize(
    ("pattern", "code", "said"),
    [
        ("db/001.sql", 2, "ACTIVE.md:4"),
        ("db/*.sql", 2, "frozen by `db/`"),
        ("shop/a.lock", 2, "ACTIVE.md:5"),
        ("web", 2, "ACTIVE.md:7"),
        ("/*.py", 2, "outside the allowed files"),
        ("package-lock.json", 2, "outside the allowed files"),
        ("**", 0, "`*.lock` stays frozen (ACTIVE.md:5)"),
        ("*.rs", 0, "stays closed (ACTIVE.md:7)"),
        ("db/", 0, "`db/` stays frozen (ACTIVE.md:4)"),
        ("shop/", 0, ""),
        ("LICENSE", 0, ""),
        ("package.json package-lock.json", 0, ""),
    ],
)
def test_what_the_standing_contract_closes_is_said_at_the_start(blank, pattern, code, said):
    settings = "- Lockfiles: with their manifest\n- Every task may change: `LICENSE`\n"
    done = start(with_tasks(blank, files={"ACTIVE.md": CLOSING + settings}), "--dry-run", allow=pattern.split())
    assert (done.code, said in done.text, "note:" in done.out) == (code, True, bool(said and not code)), done.text
