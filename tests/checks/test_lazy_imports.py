"""A commit does not pay for importing the code of goals, handoffs or a parser that it gives no cause for."""

import sys

import yaml

from activemd.agents import goals, handoffs
from activemd.policy.goal import reader as goal_reader
from activemd.policy.handoff import reader as handoff_reader
from activemd.policy.words import goal as goal_words
from activemd.policy.words import handoff as handoff_words

from goal_support import start_goal
from handoff_support import PATH, handoff
from support import IN_SCOPE

# Taken from the modules themselves, so that a rename fails the imports above. Loading any module loads its package.
NEEDED_BY_CHECK = {
    goal_reader.__package__,
    handoff_reader.__package__,
    *(module.__name__ for module in (goal_words, handoff_words, yaml)),
}
RUNNERS = {goals.__name__, handoffs.__name__}


def loaded_by_check(project, files=IN_SCOPE):
    project.stage(files)
    script = (
        "import sys; from activemd.cli.main import main; main(['check']); main(['explain', 'a']); print(*sys.modules)"
    )
    return set(project.run(sys.executable, "-c", script).out.split("\n")[-2].split())


def test_a_repository_with_neither_loads_none_of_their_code(project):
    loaded = loaded_by_check(project)
    assert loaded & (NEEDED_BY_CHECK | RUNNERS) == set()
    assert {name for name in loaded if "goal" in name or "handoff" in name} == set()


def test_a_repository_with_both_loads_their_readers_and_no_runner(blank):
    project = start_goal(blank)
    project.commit({PATH: handoff("implement")})
    assert loaded_by_check(project) & (NEEDED_BY_CHECK | RUNNERS) == NEEDED_BY_CHECK


def test_only_a_file_that_gives_cause_loads_tree_sitter(blank):
    half, total = "export function half(a) {\n  return a / 2;\n}\n", "export const total = (a) => a.length + 1;\n"
    before = {
        "a.ts": half + total,
        "b.js": half + total,
        "c.ts": half + "export const MOST = 1;\n",
        "a.py": "def half(a):\n    return a / 2\nB = 1\n",
    }
    project = blank.start({"ACTIVE.md": "## Allowed files\n- `**`\n"} | before)
    ordinary = {
        "a.ts": "import { sum } from './sum';\n" + half.replace("(a)", "(a, b)") + total.replace("a.length", "sum(a)"),
        "b.js": total,
        "c.ts": half.replace("half", "halve") + "export const MOST = 2;\n",
        "sum.ts": "// Adds up.\nimport { add } from 'kit';\nexport const sum = (a) => a.reduce(add, 0);\n",
        "Title.tsx": "import { t } from 'kit';\nexport const Title = () => <h1>{t('a')}</h1>;\n",
        "a.py": "from b import half\nB = 1  # TODO: more\n",
        "b.py": "def half(a):\n    return a / 2\n",
    }
    assert "tree_sitter" not in loaded_by_check(project, ordinary)
    assert "tree_sitter" in loaded_by_check(project, {"d.ts": "export * from './a';\n"})
