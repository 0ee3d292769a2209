"""The words of a GOAL.md and of the goal-mode skill's config. Data only."""

# Headings, as comma lists.
SECTIONS = {
    "criteria": "Completion criteria, Abschlusskriterien",
    "evidence": "Evidence required, Evidence, Nachweise",
    "phases": "Master plan",
    "plan": "Plan",
}
# For each column of a table, in its usual order, the words by which its header is known.
EVIDENCE_COLUMNS = (("criterion", "kriterium"), ("command", "befehl"))
PHASE_COLUMNS = (("phase",), ("name",), ("status",))
# The first word of a finished phase's status.
COMPLETE = ("complete", "completed", "done", "finished", "abgeschlossen", "erledigt", "fertig")
NO_BLOCKER = ("", "none", "null", "n a", "tbd", "todo")
# What may stand before the first command of a cell.
BEFORE_COMMAND = ("", "run", "command")
# Values in the config and in front matter.
NO_VALUE = ("", "null", "none")
OFF = ("false", "no", "off")

# Regular expressions.
BETWEEN_COMMANDS = "and|then|und"
BETWEEN_CRITERIA = "and"
BEFORE_PHASE_ID = "phase"
