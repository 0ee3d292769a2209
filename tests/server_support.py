"""A project with a guarded server, an approver's key and a library to take in as a subtree."""

import os
import re

from support import CONTRACT, TITLE, Project, with_settings

MERGE = "Merge the other branch"
FREEZING_TOKENS = CONTRACT.replace("- `db/`", "- `db/`\n- `shop/search/tokens.py`")
LOOSE = CONTRACT.replace("- `db/`", "- `old/`").replace("- `tests/`", "- `**`")


def seeds(quick):
    """The seeds of a property test. `ACTIVEMD_SEEDS=2000` asks for more than the quick number."""
    return range(int(os.environ.get("ACTIVEMD_SEEDS", quick)))


class Team:
    def __init__(self, project):
        self.project, self.folder = project, project.path.parent
        self.key = self.folder / "key"
        self.server = Project(self.folder / "server.git").init("--bare")
        project.git("remote", "add", "origin", self.server.path)

    def signed(self, contract=CONTRACT):
        """The contract in `signed` mode, with this team's approver."""
        if not self.key.exists():
            assert self.project.run("ssh-keygen", "-qt", "ed25519", "-N", "", "-C", "", "-f", self.key).code == 0
        public = self.key.with_suffix(".pub").read_text().strip()
        return with_settings("Override: signed", f"Approvers: `{public}`", contract=contract)

    def ok(self, *words):
        """A message with the line that `activemd ok` prints."""
        key = ["--key", self.key] if self.key.exists() else []
        done = self.project.activemd("ok", *words, "--reason", "agreed in review", *key)
        assert done.code == 0, done.text
        return f"{TITLE}\n\n{done.out}"

    def approve(self, files, *rules):
        self.project.stage(files)
        return self.project.commit({}, self.ok(*rules))

    def publish(self, branch="main"):
        """Put HEAD on the server, past its guard."""
        self.project.git("push", "-qf", "origin", f"HEAD:refs/heads/{branch}")

    def push(self, ref="refs/heads/main"):
        """Offer HEAD to the server's guard, as a forced push, and return its verdict."""
        new = self.project.git("rev-parse", "HEAD")
        self.project.git("push", "-qf", "origin", "HEAD:refs/offered/last")
        old = self.server.run("git", "rev-parse", "-q", "--verify", ref).out.strip() or "0" * len(new)
        verdict = self.server.judge("pre-receive", stdin=f"{old} {new} {ref}\n")
        if verdict.code == 0:
            self.project.git("push", "-qf", "origin", f"HEAD:{ref}")
        return verdict

    def clone(self, *options):
        number = len(list(self.folder.glob("clone*")))
        clone = Project(self.folder / f"clone{number}")
        clone.git("clone", "-q", "--template=", *options, f"file://{self.server.path}", ".")
        return clone

    def library(self, files):
        """Make the next commit of another project, and fetch it as the tag `library`."""
        library = Project(self.folder / "library")
        if not (library.path / ".git").exists():
            library.init()
        library.commit(files, "Work on the library")
        self.project.git("fetch", "-q", library.path, "+main:refs/tags/library")

    def start_subtree(self, folder):
        """Stage the merge that `git subtree add` or `pull` makes of the library."""
        git = self.project.git
        if (self.project.path / folder).exists():
            return self.project.run("git", "merge", "--no-ff", "--no-commit", f"-Xsubtree={folder}", "library")
        git("merge", "-s", "ours", "--no-ff", "--no-commit", "--allow-unrelated-histories", "library")
        return self.project.run("git", "read-tree", f"--prefix={folder}/", "-u", "library")


def keep_both_sides(project):
    """Resolve every conflict by deleting its markers."""
    for path in filter(None, project.git("diff", "--name-only", "--diff-filter=U", "-z").split("\0")):
        project.stage({path: re.sub(r"(?m)^(<{7}|={7}|>{7}).*\n", "", project.read(path))})
