"""The words that only the editors in `policy.edit` write or look for."""

from activemd.policy.words import word_set

# The headers of a log's column that numbers its rows. `#` has no word.
ROW_NUMBER_COLUMNS = ("", "no", "nr")


# What the editors write: English, then German.
NEW_MARKER = ("Current phase", "Aktuelle Phase")
NEW_LOG = (
    ("Status log", "Date", "Built", "Tests", "Open debt"),
    ("Status-Log", "Datum", "Gebaut", "Tests", "Restschuld"),
)
NEW_TASK = (("Task", "Goal", "Allowed files"), ("Aufgabe", "Gesamtziel", "Erlaubte Dateien"))
NEW_CHECKPOINT = (("Session checkpoint", "Field", "Value"), ("Session-Checkpoint", "Feld", "Wert"))
FIRST_ACTION = (
    "Read {}, then make the first change in its allowed files",
    "{} lesen, dann die erste Änderung in den erlaubten Dateien machen",
)
NEW_MARKS = {"current": ("active", "aktiv"), "finished": ("done", "erledigt"), "open": ("open", "offen")}
# A document with one of these in a label is edited in German.
GERMAN = word_set("erlaubte dateien aktuelle gesamtziel naechster eingefrorener reihenfolge vertrag")
