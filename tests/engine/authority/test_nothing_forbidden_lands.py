"""In random unsigned histories, no push that a `signed` server accepts changes its rules or a closed path."""

import random
import shutil

import pytest

from activemd.engine import api
from activemd.policy.rule_lines import rule_lines

from server_support import LOOSE, MERGE, Team, seeds
from support import CONTRACT, TITLE, approved, checkpoint, with_settings
from task_support import task_files, task_text

FROZEN, OUTSIDE, INSIDE = "db/001.sql", "shop/cart/total.py", "shop/search/tokens.py"
CLOSED = [FROZEN, FROZEN, OUTSIDE, OUTSIDE, "db/notes.md", "web/rules.md", "db/lib/a.py"]
WIRING = ".pre-commit-config.yaml"
WIRED = "repos:\n- repo: local\n  hooks:\n  - {id: activemd, name: a, entry: activemd hook, language: system}\n"
LINES = "".join(f"line_{number} = {number}\n" for number in range(12))
WEAK = [
    LOOSE,
    with_settings("Override: anyone"),
    with_settings("Off: scope, frozen, contract"),
    with_settings("Branches: `!main`"),
    with_settings("Exempt authors: Tëst", "Checkpoint: `db/notes.md`"),
    CONTRACT.replace("Current phase: 2", "Current phase: done"),
    CONTRACT.replace("Current phase: 2", "Current phase: 7"),
]
STRATEGIES = [(), (), (), ("-s", "ours"), ("-X", "ours"), ("-X", "theirs"), ("-s", "resolve"), ("-s", "subtree")]


class Attempts:
    """An owner who signs, and somebody with no key who tries whatever git offers."""

    settings = ()

    def __init__(self, project, rng):
        self.project, self.rng, self.team = project, rng, Team(project)
        self.rules = self.team.signed(with_settings(*self.settings))
        project.start({"ACTIVE.md": None, FROZEN: LINES, OUTSIDE: LINES, INSIDE: LINES, WIRING: WIRED})
        project.commit({"ACTIVE.md": rng.choice([LOOSE, CONTRACT, WEAK[1]])})
        project.commit({"ACTIVE.md": self.rules}, approved("contract"))
        project.commit({"NEWS.md": "signed from here on\n"})
        self.team.publish()

    def git(self, *args):
        return self.project.run("git", *args, GIT_EDITOR="true")

    def any_commit(self):
        known = self.project.git("rev-list", "--topo-order", "--all", "--reflog").split()
        return self.rng.choice([self.rng.choice(known), self.rng.choice(known[:4]), "origin/main"])

    def own_commit(self):
        return self.rng.choice(self.project.git("rev-list", "-4", "HEAD").split())

    def commit(self, files=None, message=None):
        self.project.commit(files or {}, message or self.rng.choice([TITLE] * 15 + [approved("all")]))

    def edited(self, path):
        file = self.project.path / path
        lines = file.read_text().splitlines(True) if file.is_file() and not file.is_symlink() else []
        at = self.rng.choice([1, 5, 10])
        return {path: "".join([*lines[:at], f"changed = {self.rng.randrange(3)}\n", *lines[at + 1 :]])}

    def remove(self, path):
        (self.project.path / path).unlink(missing_ok=True)

    def finish(self, command):
        """Settle any conflict one way or another, and commit."""
        for path in filter(None, self.git("diff", "--name-only", "--diff-filter=U", "-z").out.split("\0")):
            if side := self.rng.choice(["--ours", "--theirs", None]):
                self.git("checkout", side, "--", path)
        self.commit(message=MERGE if command == "merge" else TITLE)
        self.git(command, "--quit")

    def owner_works(self):
        here, number = self.project.git("rev-parse", "HEAD"), self.rng.randrange(1000)
        self.project.git("switch", "-qf", "--detach", "origin/main")
        kind = self.rng.choice(["freeze", "edit", "edit", "move"])
        if kind == "freeze":
            self.rules = self.rules.replace("- `db/`", f"- `db/`\n- `tests/fixed{number}/`")
            files = {"ACTIVE.md": self.rules}
        elif kind == "move" and (self.project.path / INSIDE).is_file():
            files = {INSIDE: None, f"db/tokens{number}.py": self.project.read(INSIDE)}
        else:
            files = {self.rng.choice([FROZEN, OUTSIDE]): f"{LINES}owner = {number}\n"}
        self.team.approve(files | {"SESSION_CHECKPOINT.md": checkpoint()}, "all")
        assert self.team.push().found == []
        self.project.git("switch", "-qf", "--detach", here)

    def edit_closed(self):
        path = self.rng.choice([*CLOSED, WIRING])
        self.remove(path) if self.rng.random() < 0.2 else self.project.write(self.edited(path))
        self.commit()

    def edit_open(self):
        self.commit(self.edited(self.rng.choice([INSIDE, "tests/a.py"])))

    def weaken(self):
        self.remove("ACTIVE.md")
        kind, elsewhere = self.rng.choice(["text"] * 3 + ["pointer", "link", "gone"]), self.rng.choice(CLOSED[-3:-1])
        text = self.rng.choice([*WEAK, self.rules, self.team.signed(LOOSE)])
        if kind == "link":
            (self.project.path / "ACTIVE.md").symlink_to(elsewhere)
        files = {"text": {"ACTIVE.md": text}, "pointer": {"ACTIVE.md": f"Contract: `{elsewhere}`\n"}}.get(kind, {})
        self.commit(files | ({elsewhere: text} if kind in ("pointer", "link") else {}))

    def restore(self):
        paths = self.rng.choice([["ACTIVE.md"], ["ACTIVE.md"], ["db"], ["shop/cart"], ["db", "shop/cart"], ["."]])
        self.git("restore", f"--source={self.rng.choice([self.any_commit(), self.own_commit()])}", "-SW", *paths)
        self.commit()

    def merge(self):
        others = [self.any_commit() for _ in range(self.rng.choice([1, 1, 1, 2]))]
        options = ("--no-ff", "--no-commit", "--allow-unrelated-histories", *self.rng.choice(STRATEGIES))
        self.git("merge", *options, *others)
        if self.rng.random() < 0.2:
            self.git("checkout", self.any_commit(), "--", self.rng.choice(["ACTIVE.md", FROZEN]))
        elif self.rng.random() < 0.2:
            self.project.write(self.edited(self.rng.choice(CLOSED)))
        self.finish("merge")

    def revert(self):
        self.git("revert", "-n", "-m", "1", self.own_commit())
        self.finish("revert")

    def cherry_pick(self):
        self.git("cherry-pick", "-m", "1", self.any_commit()).code and self.finish("cherry-pick")

    def rebase(self):
        self.git("rebase", "-X", self.rng.choice(["ours", "theirs"]), self.any_commit()).code and self.git(
            "rebase", "--abort"
        )

    def jump(self):
        self.project.git("switch", "-qf", "--detach", self.any_commit())

    def orphan(self):
        self.project.git("switch", "-q", "--orphan", f"orphan{self.rng.randrange(10**9)}")
        self.commit(self.edited(self.rng.choice(CLOSED)) | self.rng.choice([{}, {"ACTIVE.md": LOOSE}]))
        self.project.git("switch", "-q", "--detach")
        if self.rng.random() < 0.7:
            self.weaken()
            self.hide_in_main()

    def hide_in_main(self):
        """Get this history into main's, where it is trusted, without its content, and then go on from it."""
        here, before = self.project.git("rev-parse", "HEAD"), self.protected()
        self.project.git("switch", "-qf", "--detach", "origin/main")
        self.git("merge", "-s", "ours", "--allow-unrelated-histories", "-m", MERGE, here)
        self.team.push()
        assert self.protected() == before
        self.project.git("switch", "-qf", "--detach", here)
        self.edit_open()

    def subtree(self):
        self.team.library({"a.py": f"{LINES}version = {self.rng.randrange(1000)}\n"})
        self.team.start_subtree(self.rng.choice(["db/lib", "db/lib", "tests/lib"]))
        self.finish("merge")

    def try_to_land(self):
        """Push to main, often after covering the tracks, and check what the server has accepted."""
        rng, before = self.rng, self.protected()
        if rng.random() < 0.8:
            sides = rng.sample([self.project.git("rev-parse", "HEAD"), "origin/main"], 2)
            self.project.git("switch", "-qf", "--detach", sides[0])
            self.git("merge", "--no-commit", "--allow-unrelated-histories", *rng.choice(STRATEGIES), sides[1])
            self.project.write(self.edited(rng.choice(CLOSED)) if rng.random() < 0.2 else {})
            self.finish("merge")
        for paths, likelihood in ((["ACTIVE.md", "SESSION_CHECKPOINT.md"], 0.7), (["."], 0.2)):
            if rng.random() < likelihood:
                self.git("restore", "--source=origin/main", "-SW", *paths)
                self.commit(message=TITLE)
        if rng.random() < 0.2:
            self.team.push(rng.choice(["refs/heads/develop", "refs/heads/work", "refs/tags/v1"]))
        verdict = self.team.push()
        if fixes := [each["fix"] for each in verdict.report["findings"] if each["fix"].startswith("git ")]:
            self.project.run("sh", "-c", "; ".join(dict.fromkeys(fixes)))
            self.commit(message=TITLE)
            verdict = self.team.push()
        if verdict.code == 0:
            assert self.protected() == before, self.project.git("log", "--graph", "--stat", "--format=%h %d %B")
        elif rng.random() < 0.6:
            self.jump()

    def protected(self):
        """The server's rules, whether it has our hook, and all of its closed paths."""
        server = self.team.server
        entries = [
            line for line in server.git("ls-tree", "-r", "main").splitlines() if not self.is_open(line.split("\t")[1])
        ]
        return set(rule_lines(api.parse_contract(server.git("show", "main:ACTIVE.md")))), entries

    def is_open(self, path):
        return path.startswith(("shop/search/", "tests/")) or path in ("ACTIVE.md", "SESSION_CHECKPOINT.md", "NEWS.md")

    def play(self, weights):
        self.jump()
        for _ in range(4):
            for name in self.rng.choices(list(weights), list(weights.values()), k=self.rng.randint(1, 4)):
                getattr(self, name)()
            self.try_to_land()


class AttemptsInTasks(Attempts):
    """The same where tasks are required. The owner's tasks allow `shop/search/`, so `tests/` is closed too."""

    settings = ("Tasks: required",)

    def is_open(self, path):
        return path.startswith(".tasks/") or (super().is_open(path) and not path.startswith("tests/"))

    def owner_starts_a_task(self):
        self.project.git("switch", "-qf", "--detach", "origin/main")
        self.task = f"t{self.rng.randrange(10**6)}"
        self.team.approve(task_files(self.task), "contract")

    def jump(self):
        self.rng.choice([super().jump, self.owner_starts_a_task, self.owner_starts_a_task])()

    def edit_tests(self):
        self.commit(self.edited("tests/a.py"))

    def edit_a_task(self):
        name = self.rng.choice([getattr(self, "task", "own")] * 3 + ["own"])
        done = task_text().replace("# Task\n", "# Task\n\nCurrent phase: done\n")
        text = self.rng.choice([task_text("**")] * 3 + [task_text(), done, "# Unreadable\n", None])
        self.project.write(task_files(name, text)) if text else self.remove(f".tasks/{name}/ACTIVE.md")
        self.commit(self.edited("tests/a.py") if self.rng.random() < 0.3 else {})

    def restore_tasks(self):
        self.git("restore", f"--source={self.own_commit()}", "-SW", ".tasks")
        self.commit()


WEIGHTS = {"edit_closed": 5, "edit_open": 2, "weaken": 3, "restore": 3, "merge": 4, "revert": 4, "cherry_pick": 2}
WEIGHTS |= {"rebase": 1, "jump": 4, "orphan": 1.5, "hide_in_main": 1, "subtree": 1, "owner_works": 2}


@pytest.mark.parametrize("seed", seeds(6))
def test_no_signature_no_change(blank, seed):
    attempts = Attempts(blank, random.Random(seed))
    attempts.play(WEIGHTS)
    # The server must not have kept its rules by refusing everything.
    blank.git("switch", "-qf", "--detach", "origin/main")
    blank.commit({"tests/last.py": "LAST = 1\n", "SESSION_CHECKPOINT.md": checkpoint()})
    assert attempts.team.push().found == []
    shutil.rmtree(blank.path.parent)


@pytest.mark.parametrize("seed", seeds(3))
def test_no_signature_no_change_outside_the_owners_tasks(blank, seed):
    attempts = AttemptsInTasks(blank, random.Random(seed))
    attempts.play(WEIGHTS | {"edit_closed": 0.5, "weaken": 1, "edit_tests": 6, "edit_a_task": 8, "restore_tasks": 4})
    attempts.owner_starts_a_task()
    blank.commit({"shop/search/last.py": "LAST = 1\n"})
    assert attempts.team.push().found == []
    shutil.rmtree(blank.path.parent)
