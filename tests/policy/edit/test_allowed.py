import pytest

from activemd.policy.edit.allowed import add_allowed
from activemd.policy.errors import CannotJudge

PATH = ".tasks/fold/ACTIVE.md"
PHASED = "Current phase: 1\n\n## Allowed files\n"
# In each, «» holds what adding `lib/x.py` inserts.
FORMS = [
    "## Allowed files\n* `src/` - the code,\n  all of it«\n* `lib/x.py`»\n\n## Frozen\n- `db/`\n",
    "## Allowed files\n1. `src/`«\n2. `lib/x.py`»",
    "## Allowed files\n- `src/`, except `src/gen/`«\n- `lib/x.py`»\n",
    "## Allowed files\n```\nsrc/«\nlib/x.py»\n```\n",
    "Allowed files: `a.py`, `src/`«, `lib/x.py`»\n",
    "---\nallowed_files:\n  - src/«\n  - lib/x.py»\n---\n",
    '---\nallowed_files: ["src/"«, "lib/x.py"»]\n---\n',
    PHASED + "### Phase 1\n- `src/`«\n- `lib/x.py`»\n### Phase 2\n- `lib/x.py`\n",
    PHASED + "| Phase | Files |\n|---|---|\n| 1 | `src/`«, `lib/x.py`» |\n| 2 | `b/` |\n",
    "## Allowed files«\n- `lib/x.py`»\nNone\n",
]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("line_end", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-16")])
def test_the_path_takes_the_files_form(form, line_end, encoding):
    start, _, rest = form.replace("\n", line_end).partition("«")
    added, _, end = rest.partition("»")
    phase, after = "1" if "phase" in form else None, (start + added + end).encode(encoding)
    assert add_allowed(PATH, (start + end).encode(encoding), ["lib/x.py"], phase) == after
    assert add_allowed(PATH, after, ["lib/x.py"], phase) == after


def test_a_phase_that_shares_its_list_is_widened_alone():
    text = f"{PHASED}### Phases 1-2\n- `src/`\n".encode()
    assert add_allowed(PATH, text, ["a.py"], "1") == text + b"\n## Allowed files\n### Phase 1\n- `a.py`\n"


def test_an_edit_that_would_change_other_rules_is_refused():
    with pytest.raises(CannotJudge, match="cannot be written safely"):
        add_allowed(PATH, f"{PHASED}### Phase 1\n- `src/`\n### Phase 2\nSame as phase 1\n".encode(), ["a.py"], "1")
