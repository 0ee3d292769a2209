"""Put two of the examples under contract in scratch repositories, and work on them through real git and pre-commit."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from environment import ROOT, prepare

FOLDED = """import unicodedata


def tokens(text: str) -> set[str]:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return set("".join(c for c in letters if not unicodedata.combining(c)).split())
"""
# The demo plays a person at a laptop, wherever it is started.
FOREIGN = ("GIT_", "GITHUB_", "GITLAB_", "PRE_COMMIT", "CLAUDE", "CODEX", "CURSOR", "GEMINI", "AI_AGENT", "SKIP")


class Shop:
    def __init__(self, example: str, scratch: Path, env: dict[str, str]) -> None:
        self.folder = shutil.copytree(ROOT / "examples" / example, scratch / example)
        self.env = {name: value for name, value in env.items() if not name.startswith(FOREIGN)}
        self.env |= {"GIT_CONFIG_GLOBAL": str(scratch / "gitconfig"), "PRE_COMMIT_HOME": str(scratch / "pre-commit")}
        user = "[user]\nname = Demo\nemail = demo@example.invalid\n[safe]\ndirectory = *\n"
        (scratch / "gitconfig").write_text(user, "utf-8")

    def edit(self, path: str, old: str, new: str) -> None:
        file = self.folder / path
        file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")

    def run(self, command: str, code: int = 0, quiet: bool = False) -> None:
        if not quiet:
            print(f"$ {command}", flush=True)
        program, *arguments = shlex.split(command)
        found = shutil.which(program, path=self.env["PATH"]) or program
        done = subprocess.run([found, *arguments], cwd=self.folder, env=self.env, capture_output=quiet)
        if done.returncode != code:
            said = os.fsdecode(done.stdout + done.stderr) if quiet else ""
            sys.exit(f"{said}The demo expected exit {code} from `{command}`, and got {done.returncode}.")


def heading(text: str) -> None:
    print(f"\n=== {text}\n", flush=True)


def set_up(shop: Shop) -> None:
    heading("Adopt: one entry in .pre-commit-config.yaml (pre-commit builds its environment once)")
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=ROOT, text=True).strip()
    shop.edit(".pre-commit-config.yaml", "/path/to/activemd", f'"{ROOT.as_posix()}"')
    shop.edit(".pre-commit-config.yaml", "COMMIT", f'"{commit}"')
    for command in ("git init -b main", "activemd checkpoint --set uncommitted=—", "git add -A", "git commit -m start"):
        shop.run(command, quiet=True)
    shop.run("pre-commit install --install-hooks")


def play(shop: Shop) -> None:
    heading("1. A commit inside phase 2 passes")
    (shop.folder / "src/shop/search/tokens.py").write_text(FOLDED, "utf-8")
    shop.run("git commit -am 'fix(search): fold accents'")

    heading("2. A commit outside it is refused")
    shop.edit("src/shop/cart/total.py", "395", "0")
    shop.run("git commit -am 'feat(cart): ship for free'", code=1)

    heading("3. A person approves it with a trailer")
    shop.run("git commit -am 'feat(cart): ship for free' --trailer 'User-OK: scope - the campaign starts today'")

    heading("4. A commit skips the hooks, and CI finds it")
    shop.edit("db/001_books.sql", "author text not null", "author text")
    shop.run("git commit --no-verify -am 'fix(db): allow books without an author'")
    shop.run("pre-commit run --all-files", code=1)


def play_with_tasks(team: Shop, config: Path) -> None:
    heading("5. A team keeps only what lasts in ACTIVE.md, and each branch has a task")
    shutil.copy(config, team.folder)
    for command in ("git init -b main", "git add -A", "git commit -m start", "pre-commit install"):
        team.run(command, quiet=True)
    team.run("activemd task start accents --allow src/search/ --goal 'Search ignores accents'")
    (team.folder / "src/search/tokens.py").write_text(FOLDED, "utf-8")
    team.run("activemd log --built 'accents are folded' --debt none")
    team.run("git commit -qam 'fix(search): fold accents'")
    team.run("git switch -q main")
    team.run("activemd task start shipping --allow src/cart/ --goal 'Shipping is free'")
    team.edit("src/cart/total.py", "395", "0")
    team.run("activemd log --built 'free shipping' --debt 'the banner still names a fee'")
    team.run("git commit -qam 'feat(cart): ship for free'")
    team.run("activemd explain src/search/tokens.py", code=1)

    heading("6. One report shows both, and both land with no conflict and no OK")
    team.run("git switch -q main")
    team.run("activemd report")
    for task in ("accents", "shipping"):
        team.run(f"git merge -q --no-ff --no-edit task/{task}")
    team.run("pre-commit run --all-files")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="activemd-demo-", ignore_cleanup_errors=True) as scratch:
        env = prepare()
        shop = Shop("shop", Path(scratch), env)
        set_up(shop)
        play(shop)
        play_with_tasks(Shop("team", Path(scratch), env), shop.folder / ".pre-commit-config.yaml")
        heading("All six steps went as they should")
