"""`report` as text and Markdown, and the job summary."""

import html
import json
import re

import pytest

from activemd.cli.formats import branches_markdown, github
from activemd.cli.formats.columns import width
from activemd.engine.overview import branches
from activemd.engine.overview.model import BranchState, ChangedPath
from activemd.engine.report import Report, Waived
from activemd.policy.finding import Finding

from report_support import GATES, ask, checked_out, worked_on
from support import OUT_OF_SCOPE, Project, approved
from task_support import TYPO, begin, task_text, with_tasks

REASON = "shipping is part of the search result"
GOAL = "a | b <img src=x> @ann [x](https://example.invalid) www.example.invalid *c* snake_case"


@pytest.fixture
def shop(blank):
    return with_tasks(blank)


def test_five_ordinary_branches_fit_a_short_screen(shop):
    for name in "abcde":
        worked_on(shop, name, text=task_text(more=GATES))
    ask(shop, "task/e", "shop/cart/total.py")
    lines = shop.activemd("report").out.splitlines()
    assert len(lines) <= 24
    assert lines[-1].startswith("main: kept") and "0 commits" not in lines[-1]
    assert lines[:7] == [
        "6 branches, 1 waiting for a person",
        "task/e: kept | task e | 2 commits",
        "  ! request 1, scope: shop/cart/total.py -> activemd ok --request 1 --reason '<reason>'",
        "    or for the whole task: activemd task allow shop/cart/total.py --task e --reason '<reason>'",
        "  goal: Fold accents. | gates: unit never run, look for a person",
        "  1 file changed: shop/search/tokens.py | allowed: shop/search/",
        "  next: Fold ß in tokens.py",
    ]


def test_five_crowded_branches_fit_a_tall_screen(shop):
    text = task_text(*(f"shop/part{n}/" for n in range(40)), more=GATES).replace("Fold accents.", "長い\x1b目標" * 90)
    for name in "abcde":
        begin(shop, name * 70, text)
        for number in range(3):
            files = {f"tests/{'x' * 60}{number}{n}.txt": "" for n in range(20)}
            shop.commit(files, approved("scope").strip() + " again" * 20 * number)
            ask(shop, f"task/{name * 70}", *(f"shop/cart/{'y' * 50}{number}{n}.py" for n in range(9)))
        shop.git("switch", "-q", "main")
        checked_out(shop, f"task/{name * 70}").write({f"web/{n}.js": "" for n in range(30)})
    out = shop.activemd("report", "--since", "1h").out
    lines = out.splitlines()
    assert len(lines) <= 40
    assert max(map(width, lines)) <= 120
    assert "\x1b" not in out
    assert [out.count(each) for each in ("2 more waived", "60 files changed", "web/0.js", "task allow")] == [5, 5, 5, 1]


@pytest.fixture
def job(shop, tmp_path):
    """The checkout and the variables of a pull request's job."""
    begin(shop, text=task_text(more=GATES).replace("Fold accents.", GOAL).replace("| none", "| ß is missed"))
    shop.commit(OUT_OF_SCOPE | {"shop/cart/tax.py": ""}, approved("scope").strip() + " approved-by=Ann")
    shop.commit(TYPO | {"shop/search/__init__.py": "A = 1\n"}, approved("scope").strip() + " approved-by=Ann")
    head = shop.commit({"NEWS.md": "1\n"})
    clone = Project(tmp_path / "clone")
    clone.git("clone", "-q", "-b", "main", shop.path, ".")
    clone.git("switch", "-q", "--detach")
    clone.git("branch", "-D", "main")
    clone.git("merge", "-q", "--no-ff", "--no-edit", head)
    event = {"pull_request": {"base": {"ref": "main"}, "head": {"ref": "task/fold", "sha": head}}}
    (tmp_path / "event").write_text(json.dumps(event | {"repository": {"default_branch": "main"}}))
    files = {"GITHUB_EVENT_PATH": str(tmp_path / "event"), "GITHUB_STEP_SUMMARY": str(tmp_path / "summary")}
    return clone, {"GITHUB_ACTIONS": "true", **files}


def test_markdown_describes_the_jobs_range(job):
    clone, env = job
    code, out, _ = clone.activemd("report", "--format", "markdown", **env)
    assert (code, re.findall("(?m)^#### .*", out)) == (0, ["#### `task/fold`: broken"])
    assert out.partition("**Files changed: 5**\n\n")[2].splitlines()[:5] == [
        "- `NEWS.md`: **outside the allowed files**",
        "- `README.md`: waived",
        "- `shop/cart/tax.py`: waived",
        "- `shop/cart/total.py`: waived",
        "- `shop/search/__init__.py`: allowed by `shop/search/`",
    ]
    for part in (f"by Ann (unverified): {REASON}", "unit: never run", "**Open debt:** ß is missed", "snake_case"):
        assert out.count(part) == 1
    assert not re.search(r"<img|@ann|://|www\.|\| b", out)
    assert "a | b" in html.unescape(out)


@pytest.mark.parametrize("command", ["audit", "hook"])
def test_the_summary_gains_the_block_without_a_second_audit(job, tmp_path, monkeypatch, command):
    clone, env = job
    block = clone.activemd("report", "--format", "markdown", **env).out.partition("\n\n")[2]
    monkeypatch.delattr(branches, "audit_range")
    assert clone.activemd(command, **env).code == 1
    summary = (tmp_path / "summary").read_text()
    assert summary.startswith("### activemd: the contract is broken\n\n| Rule |")
    assert summary.endswith(block)
    assert summary.count(REASON) == 1


def test_a_failure_of_the_block_leaves_the_verdict_and_the_waivers(job, tmp_path, monkeypatch):
    clone, env = job
    monkeypatch.delattr(branches, "of_audit")
    assert clone.activemd("audit", **env).code == 1
    summary = (tmp_path / "summary").read_text()
    assert (summary.count(REASON), summary.count("lacks the description")) == (1, 1)


def test_the_summary_stays_under_githubs_limit(tmp_path):
    findings = [Finding("scope", "<" * 600, "<" * 600, f"{n}{'<' * 600}") for n in range(300)]
    report = Report(findings, [Waived(each, each.path, "<" * 600, False) for each in findings])
    state = BranchState("work", "1" * 40, files=[ChangedPath(each.path, "outside") for each in findings])
    for block in ([], list(branches_markdown.block(state))) * 2:
        github.append_summary(report, str(tmp_path / "summary"), block)
    assert (tmp_path / "summary").stat().st_size < 1 << 20
    assert len("\n".join(branches_markdown.document([state] * 3, None)).encode()) < 1 << 20
