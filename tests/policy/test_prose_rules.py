"""Rules that stand only in prose are listed, with the setting that would enforce them."""

import pytest

from activemd.policy.prose_rules import settings_for
from activemd.policy.reader.text.plain import words_of
from activemd.policy.rule_lines import same_rules

from reading import ALLOWED, read


@pytest.mark.parametrize(
    ("sentence", "setting"),
    [
        ("At most 8 files per commit", "Max files: 8"),
        ("Never touch more than five source files in one session", "Max files: 5"),
        ("Höchstens 2 Dateien je Commit", "Max files: 2"),
        ("Keep each diff under 400 lines", "Max lines: 400"),
        ("At most 1,000 lines per commit", "Max lines: 1000"),
        ("Höchstens 1.200 Zeilen pro Commit", "Max lines: 1200"),
        ("Read the plan and change at most 3 files", "Max files: 3"),
        ("Max. 300 geänderte Zeilen", "Max lines: 300"),
        ("Commit subjects have at most 72 characters", "Max title length: 72"),
        ("Never commit directly to `main`", "Protected branches: main"),
        ("Nicht direkt auf master committen", "Protected branches: master"),
        ("Do not push", "Agent may push: no"),
        ("Kein Push ohne Freigabe", "Agent may push: no"),
        ("Der Agent pusht nie", "Agent may push: no"),
        ("Never skip or weaken a test", "Protect tests: yes"),
        ("Every commit is Signed-off-by its author", "Required trailers: Signed-off-by"),
        ("Run the tests before each commit", "Gates before commit: all"),
    ],
)
def test_a_sentence_that_a_setting_would_enforce_is_listed_anywhere(sentence, setting):
    found = read(f"{ALLOWED}## How we work\n- {sentence}\n- Ben knows the cart\n")
    assert [(each.text, settings_for(words_of(each.text))) for each in found.not_enforced] == [(sentence, [setting])]
    assert same_rules(found, read(ALLOWED))


@pytest.mark.parametrize(
    "sentence",
    [
        "A file has at most 300 lines",
        "Never force-push",
        "Push after each step",
        "We changed 8 files",
        "Read at most 8 files before starting",
        "Höchstens 8 Dateien lesen",
        "At most 9 files per folder",
        "At most 1.5k lines per commit",
        "Commit messages have at most 5 lines",
    ],
)
def test_no_setting_is_suggested_for_another_rule(sentence):
    assert settings_for(words_of(sentence)) == []


@pytest.mark.parametrize("heading", ["## Agent-Sessions (verbindlich)", "## Engineering rules\n### Git", "Rules:"])
def test_each_line_under_a_heading_of_rules_is_listed_once_unless_it_is_enforced(heading):
    text = f"{ALLOWED}## Work\n{heading}\n- One topic each\n- Never push\n- Do not touch `a/b/`\n## Team\n- Ben\n"
    assert [each.text for each in read(text).not_enforced] == ["One topic each", "Never push"]
