"""Our light dataclasses behave as the real ones do."""

import copy
import dataclasses
import inspect
import pickle

import pytest

from activemd.policy import records
from activemd.policy.contract import Contract, Settings


def define(module, **options):
    @module.dataclass(**options)
    class Sample:
        name: str
        size: int = 3
        parts: tuple = module.field(default_factory=tuple)
        line: int = module.field(default=0, compare=False, repr=False)

    return Sample


def outcome(action):
    try:
        return action()
    except (TypeError, dataclasses.FrozenInstanceError) as error:
        return type(error)


@pytest.mark.parametrize("options", [{"frozen": True}, {"eq": False}, {"frozen": True, "kw_only": True}])
@pytest.mark.parametrize(
    "use",
    [
        lambda kind, _: dataclasses.astuple(kind("a", 4, (1,), 9)),
        lambda kind, _: repr(kind(name="a", line=2)),
        lambda kind, _: (kind(name="a") == kind(name="a", line=2), kind(name="a") == kind(name="b")),
        lambda kind, _: len({kind(name="a"), kind(name="a")}),
        lambda kind, module: dataclasses.asdict(module.replace(kind(name="a", line=2), size=5)),
        lambda kind, _: dataclasses.asdict(dataclasses.replace(kind(name="a"), size=5)),
        lambda kind, module: module.replace(kind(name="a"), other=5),
        lambda kind, _: setattr(kind(name="a"), "size", 1),
        lambda kind, _: (str(inspect.signature(kind)), kind.__match_args__, kind.size, hasattr(kind, "parts")),
        lambda kind, _: kind(),
        lambda kind, _: kind("a", name="b"),
        lambda kind, _: kind("a", 1, (), 2, "one too many"),
    ],
)
def test_it_behaves_as_a_dataclass(options, use):
    ours, real = (outcome(lambda m=m: use(define(m, **options), m)) for m in (records, dataclasses))
    assert ours == real


def test_a_contract_can_be_copied_and_pickled():
    contract = Contract("ACTIVE.md", settings=Settings(max_files=2))
    assert copy.deepcopy(contract) == pickle.loads(pickle.dumps(contract)) == contract != Contract("ACTIVE.md")
