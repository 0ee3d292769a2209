"""The examples say what the product does."""

import shutil

import yaml

from support import ROOT, Project


def adopted(name, tmp_path):
    project = Project(shutil.copytree(ROOT / "examples" / name, tmp_path / name)).init()
    assert project.activemd("checkpoint").code == 0
    project.commit({})
    return project


def test_the_shop(tmp_path):
    shop = adopted("shop", tmp_path)
    status = shop.judge("status").report
    assert (status["phase"], status["not_enforced"], status["unmatched"]) == ("2", [], [])
    assert shop.judge("scan").found == []
    assert shop.judge("explain", "src", "db").found == [
        ("frozen", "db/001_books.sql"),
        ("scope", "src/shop/__init__.py"),
        ("scope", "src/shop/cart/__init__.py"),
        ("scope", "src/shop/cart/total.py"),
    ]
    assert "failures=1" in shop.run("activemd", "gate", "run").text, "its status log says 1/2"


def test_the_manual_shows_the_shops_real_refusal_and_configuration(tmp_path):
    shop, readme = adopted("shop", tmp_path), (ROOT / "README.md").read_text("utf-8")
    shop.stage({"src/shop/cart/total.py": "SHIPPING_CENTS = 0\n"})
    refusal = shop.activemd("check", "--message-file", shop.message_file("feat(cart): ship for free")).out
    assert refusal.partition("To reuse")[0] in readme
    assert shop.read(".pre-commit-config.yaml") in (ROOT / "docs/adopt.md").read_text("utf-8")


def test_the_german_contract(tmp_path):
    project = adopted("german", tmp_path)
    assert project.judge("status").report["not_enforced"] == []
    project.git("switch", "-qc", "rechnung/steuersaetze")
    assert project.check({"src/rechnung/summen.py": "SATZ = 19\n"}, "fix(phase-2): Sätze trennen").rules == []
    files = {"src/zahlung/karte.py": "A = 1\n", "vorlagen/a.html": "x\n"}
    assert project.check(files, "fix(phase-3): zu früh").rules == ["frozen", "scope", "title"]


def test_the_ci_examples_fetch_the_whole_history_and_run_the_audit():
    shop = ROOT / "examples/shop"
    steps = yaml.safe_load((shop / ".github/workflows/activemd.yml").read_bytes())["jobs"]["audit"]["steps"]
    job = yaml.safe_load((shop / ".gitlab-ci.yml").read_bytes())["activemd"]
    assert (steps[0]["with"], job["variables"]) == ({"fetch-depth": 0}, {"GIT_DEPTH": "0"})
    assert steps[-1]["run"] == job["script"][-1] == "pre-commit run --all-files"


def test_the_teams_readme_runs_as_written(tmp_path):
    team = Project(shutil.copytree(ROOT / "examples/team", tmp_path / "team"))
    script = team.read("README.md").split("```")[1].removeprefix("sh\n")
    for line in script.splitlines():
        ran = team.run("sh", "-c", line)
        assert ran.code == ("# exit 1" in line), line + ran.text
    assert not (team.path / ".tasks").exists()
