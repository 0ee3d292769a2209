"""A repository with no goal and no handoff does not pay for importing their code."""

import sys

import yaml

from activemd.agents import goals, handoffs
from activemd.checks.registry import check_of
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


def loaded_by_check(project):
    project.stage(IN_SCOPE)
    script = (
        "import sys; from activemd.cli.main import main; main(['check']); main(['explain', 'a']); print(*sys.modules)"
    )
    return set(project.run(sys.executable, "-c", script).out.split("\n")[-2].split())


def test_a_repository_with_neither_loads_only_their_two_rules(project):
    loaded = loaded_by_check(project)
    assert loaded & (NEEDED_BY_CHECK | RUNNERS) == set()
    rules = {check_of(rule).__module__ for rule in ("goal", "handoff")}
    assert {name for name in loaded if "goal" in name or "handoff" in name} == rules


def test_a_repository_with_both_loads_their_readers_and_no_runner(blank):
    project = start_goal(blank)
    project.commit({PATH: handoff("implement")})
    assert loaded_by_check(project) & (NEEDED_BY_CHECK | RUNNERS) == NEEDED_BY_CHECK
