"""The ids of phases are read whole."""

import pytest

from reading import read, refusal, scope

IDS = [
    *(("W2-AP-1", "W2-AP-2"), ("P1-A", "P1-B"), ("M1-T1", "M1-T2"), ("AB-12-a", "AB-12-b"), ("E1_S1", "E1_S2")),
    *(("W2-API", "W2-UI"), ("W2-auth", "W2-tax"), ("M1.1", "M1.2"), ("AUTH-API-1", "AUTH-API-2"), ("W2", "W2-AP-1")),
    *(("Phase 2-A", "Phase 2-B"), ("Task 1.A", "Task 1.B"), ("Phase 2-backend", "Phase 2-frontend")),
    *(("Phase A-1", "Phase A-2"), ("Phase A.1", "Phase A.2"), ("Aufgabe W2-AP-1", "Aufgabe W2-AP-10")),
    *(("Phase 2026-Q1", "Phase 2026-Q2"), ("WP2-AP-1", "WP2-AP-2")),
    *(("W2/AP1", "W2/AP2"), ("Phase 2-Backend", "Phase 2-Frontend"), ("W2/Pool", "W2/Tax"), ("W2-Pool", "W2-Tax")),
    *(("Phase 2/A", "Phase 2/B"), ("Phase 2.Pool", "Phase 2.Tax"), ("W2/1", "W2/2"), ("W2/AP-1", "W2/AP-2")),
    *(("Phase 2_Pool", "Phase 2_Tax"), ("Phase 2–Pool", "Phase 2–Tax"), ("Backend 1", "Frontend 1")),
]
FORMS = [
    "Current phase: {0}\n### {0} — Pool\nAllowed files: `a/`\n### {1} — Tax\nAllowed files: `b/`\n",
    "## Allowed files\n### {0} (active)\n- `a/`\n### {1}\n- `b/`\n",
    "Current phase: {0}\n\n| Phase | Allowed files |\n|-|-|\n| {0} | `a/` |\n| {1} | `b/` |\n",
]


@pytest.mark.parametrize("ids", IDS)
@pytest.mark.parametrize("form", FORMS)
def test_ids_that_start_alike_are_two_phases(form, ids):
    assert scope(form.format(*ids)) == "a/"


@pytest.mark.parametrize("ids", [("W2/AP1", "W2/AP2"), ("Phase 2-Backend", "Phase 2-Frontend")])
@pytest.mark.parametrize("lists", ["- {0}: `a/`\n- {1}: `b/`\n", "**{0}**\n- `a/`\n\n**{1}**\n- `b/`\n"])
def test_such_ids_divide_a_list(lists, ids):
    assert scope(f"Current phase: {ids[0]}\n## Allowed files\n{lists.format(*ids)}") == "a/"


@pytest.mark.parametrize("label", ["## Allowed files for {}", "## Allowed files ({})", "**Allowed files in {}:**"])
def test_such_ids_are_told_apart_in_the_label_of_a_list(label):
    first, second = label.format("Phase 2-Backend"), label.format("Phase 2-Frontend")
    assert scope(f"Current phase: 2-Backend\n\n{first}\n- `a/`\n\n{second}\n- `b/`\n") == "a/"


def test_the_start_of_an_id_names_the_one_phase_that_has_it():
    assert scope("Current phase: W2\n## Allowed files\n### W2/AP1\n- `a/`\n### W3/AP1\n- `b/`\n") == "a/"


@pytest.mark.parametrize(("current", "expected"), [("2-Backend", "a/ -a/db/"), ("3", "c/")])
def test_what_a_phase_freezes_is_frozen_in_its_parts(current, expected):
    allowed = "## Allowed files\n### Phase 2-Backend\n- `a/`\n### Phase 2-Frontend\n- `b/`\n### Phase 3\n- `c/`\n"
    assert scope(f"Current phase: {current}\n{allowed}## Frozen in phase 2\n- `a/db/`\n") == expected


@pytest.mark.parametrize(
    ("title", "expected"),
    [("Phase 1-Setup", "1"), ("Phase 1-specific files", "1"), ("Phase 1. A start", "1"), ("Phase 1-API", "1-API")],
)
def test_a_marker_may_leave_out_the_words_after_a_number(title, expected):
    text = f"Current phase: 1\n## Allowed files\n### {title}\n- `a/`\n### Phase 2\n- `b/`\n"
    assert (read(text).tracks[0].current, scope(text)) == (expected, "a/")


def test_the_start_of_several_ids_is_refused():
    assert "is not one of the phases" in refusal(FORMS[0].format(*IDS[0]).replace("W2-AP-1", "W2", 1))[0]
