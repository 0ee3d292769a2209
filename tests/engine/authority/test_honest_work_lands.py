"""Over random histories, work that is allowed, approved or undone is refused in no layer and no fresh clone."""

import random
import shutil

import pytest

from server_support import MERGE, Team, keep_both_sides, seeds
from support import CONTRACT, TITLE, checkpoint, with_settings

FROZEN, OUTSIDE, INSIDE = "db/001.sql", "shop/cart/total.py", "shop/search/tokens.py"
# Each branch edits only its own line of a shared file, so that honest work meets no conflict there.
LINES = "".join(f"line_{number} = 0\n" for number in range(16))
BRANCHES = {"a": 1, "b": 5, "c": 9, "old": 13}


class Branch:
    def __init__(self, name):
        self.name = name
        self.violations = []
        """The commits that skipped the hook, and are neither undone nor approved yet."""
        self.can_be_rewritten = True


class Work:
    """A team on parallel branches. Every commit that is not a violation on purpose goes through the hook."""

    def __init__(self, project, rng):
        self.project, self.rng, self.team, self.number = project, rng, Team(project), 0
        self.is_signed = rng.random() < 0.4
        contract = self.team.signed() if self.is_signed else with_settings("Max files: 20")
        project.start({"ACTIVE.md": None, "SESSION_CHECKPOINT.md": None, FROZEN: LINES, OUTSIDE: LINES, INSIDE: LINES})
        project.git("switch", "-qc", "old")
        project.commit(self.edited(INSIDE, "old"), "Before there were rules")
        project.git("switch", "-q", "main")
        project.commit({"ACTIVE.md": contract, "SESSION_CHECKPOINT.md": checkpoint()})
        self.team.publish()
        for name in "abc":
            project.git("branch", name)
        self.branches = {name: Branch(name) for name in BRANCHES}
        self.branch = self.branches["old"]
        self.switch()

    def git(self, *args):
        return self.project.run("git", *args, GIT_EDITOR="true")

    def log(self):
        return self.project.git("log", "--graph", "--stat", "--format=%h %d %B")

    def fresh(self):
        self.number += 1
        return self.number

    def edited(self, path, branch=None):
        lines, at = self.project.read(path).splitlines(True), BRANCHES[branch or self.branch.name]
        return {path: "".join([*lines[:at], f"line_{at} = {self.fresh()}\n", *lines[at + 1 :]])}

    def with_rule(self, after, pattern):
        return {"ACTIVE.md": self.project.read("ACTIVE.md").replace(f"{after}\n", f"{after}\n- `{pattern}`\n", 1)}

    def commit(self, files=None, message=TITLE):
        assert self.project.check(files, message).found == [], self.log()
        return self.project.commit({}, message)

    def approved(self, files, *rules):
        self.project.stage(files)
        # A signature covers whole files, so it does not survive a rebase onto other edits of them.
        self.branch.can_be_rewritten &= not self.is_signed
        return self.commit(None, self.team.ok(*rules))

    def switch(self):
        self.branch = self.rng.choice(list(self.branches.values()))
        self.project.git("switch", "-q", self.branch.name)
        if not (self.project.path / "ACTIVE.md").exists():
            self.catch_up()

    def edit(self):
        self.commit(self.rng.choice([self.edited(INSIDE), {f"tests/t{self.fresh()}.py": f"T = {self.number}\n"}]))

    def add_log_row(self):
        assert self.project.activemd("log", f"step {self.fresh()}").code == 0
        self.project.stage({})
        self.commit()

    def edit_with_ok(self):
        """An approved edit, which is sometimes taken back at once, and sometimes then made again."""
        self.settle()
        self.approved(self.edited(self.rng.choice([FROZEN, OUTSIDE])), "scope", "frozen")
        for _ in range(self.rng.choice([0, 0, 1, 2])):
            self.revert("HEAD")

    def change_rules(self):
        self.settle()
        folder = f"more{self.fresh()}/"
        if self.rng.random() < 0.5:
            self.approved(self.with_rule("## Frozen scope", folder), "contract")
            self.rng.random() < 0.3 and self.revert("HEAD")
        else:
            self.approved(self.with_rule("### All phases", folder), "contract")
            self.commit({f"{folder}a.py": "A = 1\n"})

    def skip_the_hook(self):
        self.settle() if self.rng.random() < 0.5 else None
        new = {f"web/{self.fresh()}.js": "let a;\n"}
        choices = [self.edited(FROZEN), self.edited(OUTSIDE), new, self.with_rule("### All phases", f"w{self.number}/")]
        self.branch.violations.append(self.project.commit(self.rng.choice(choices)))

    def settle(self):
        """Deal with the branch's violations in one of the ways that a refusal offers."""
        violations, self.branch.violations = self.branch.violations, []
        way = self.rng.choice(["revert", "fix", "fix", "approve"]) if violations else None
        if way == "fix":
            findings = self.project.judge("audit").report["findings"]
            for fix in dict.fromkeys(finding["fix"] for finding in findings):
                done = self.project.run("sh", "-c", fix)
                assert done.code == 0, fix + done.text + self.log()
            self.commit()
        for commit in reversed(violations if way in ("revert", "approve") else []):
            if way == "approve":
                self.branch.can_be_rewritten &= not self.is_signed
                self.commit(None, self.team.ok("scope", "frozen", "contract", f"@{commit}"))
            else:
                self.revert(commit)

    def revert(self, commit):
        added = [line[1:] for line in self.project.git("show", "--format=", commit).splitlines() if line[:3] == "+- "]
        if self.git("revert", "-n", commit).code:
            self.project.git("checkout", "HEAD", "--", "ACTIVE.md")
            self.project.stage({"ACTIVE.md": self.project.read("ACTIVE.md").replace(f"{added[0]}\n", "")})
        self.commit(None, 'Revert "an earlier commit"')

    def merge(self, *what):
        done = self.git("merge", "--no-ff", "--no-commit", *what)
        if "up to date" not in done.text:
            keep_both_sides(self.project)
            self.commit(None, MERGE)

    def catch_up(self):
        self.branch.can_be_rewritten = False
        self.merge("origin/main")

    def rebase(self):
        self.settle()
        if self.branch.can_be_rewritten and self.git("rebase", "origin/main").code:
            self.project.git("rebase", "--abort")

    def take_in_library(self):
        if self.branch.name == "a":
            self.team.library({"db/a.py": f"A = {self.fresh()}\n", "ACTIVE.md": CONTRACT + f"\nNote {self.number}\n"})
            assert self.team.start_subtree("tests/library").code == 0
            self.branch.can_be_rewritten = False
            self.commit(None, MERGE)

    def push(self):
        self.settle()
        assert self.project.judge("audit").found == [], self.log()
        assert self.team.push(f"refs/heads/{self.branch.name}").found == [], self.log()

    def land(self):
        """Land the branch by a merge, a fast-forward after catching up, or cherry-picks."""
        self.push()
        way, name = self.rng.choice(["merge", "merge", "forward", "pick"]), self.branch.name
        self.catch_up() if way == "forward" else None
        self.project.git("switch", "-qC", "main", "origin/main")
        if way == "forward":
            self.project.git("merge", "-q", "--ff-only", name)
        elif way == "merge" or not self.pick(name):
            self.merge(name)
        assert self.team.push().found == [], self.log()
        self.project.git("switch", "-qC", name)
        self.branch.can_be_rewritten = True

    def pick(self, name):
        picked = self.branch.can_be_rewritten and not self.git("cherry-pick", "--allow-empty", f"main..{name}").code
        picked or self.git("cherry-pick", "--abort")
        return picked


WEIGHTS = {"switch": 5, "edit": 2, "add_log_row": 2, "edit_with_ok": 2, "change_rules": 2, "skip_the_hook": 4}
WEIGHTS |= {"settle": 1, "catch_up": 3, "rebase": 2, "take_in_library": 2, "push": 1, "land": 4}


@pytest.mark.parametrize("seed", seeds(6))
def test_honest_work_is_never_refused(blank, seed):
    rng = random.Random(seed)
    work = Work(blank, rng)
    for name in [*rng.choices(list(WEIGHTS), list(WEIGHTS.values()), k=16), "land"]:
        getattr(work, name)()
    clone = work.team.clone()
    assert clone.judge("audit").found == clone.judge("audit", CI="true").found == [], work.log()
    shutil.rmtree(blank.path.parent)
