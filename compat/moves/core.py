"""One part of the table of moves."""

MODULES: dict[str, str] = {
    "policy.compiled": "policy.rule_lines",
    "policy.recent": "policy.cache",
}

NAMES: dict[str, dict[str, str]] = {
    "policy.recent": {"Recent": "policy.cache:WeightedCache"},
}
