"""The words that the label of a path list is made of, such as `Allowed files` or `Do not touch`."""

from activemd.policy.words import word_set
from activemd.policy.words.grammar import (
    COPULAS,
    EXCEPTS,
    FILLERS,
    JOINERS,
    NEGATIONS,
    ONLY,
    OTHERS,
    OUTSIDE,
    PLACES,
)
from activemd.policy.words.phases import PHASES, TRACKS

FILES = word_set(
    "file files path paths folder folders directory directories dirs globs fileset datei dateien pfad pfade ordner "
    "verzeichnis verzeichnisse"
)
AREAS = word_set(
    "scope scopes area areas surface surfaces set zone zones modules locations targets bereich bereiche umfang zonen"
)
# After a word that forbids, these name files too. `Allowed packages` and `Forbidden imports` do not.
COMPONENTS = word_set("components contracts core interfaces layers parts module komponenten kern schnittstellen teile")
# Each of these is a label by itself.
SCOPE_LABELS = word_set("scope modifies touches")
PERMITS = word_set(
    "allowed allow allowlist allowlisted whitelist permitted may can editable writable writeable modifiable "
    "authorized authorised owned erlaubt erlaubte erlaubter zulaessige darf darfst duerfen aenderbare schreibbereich"
)
# The permitting words that may also speak of somebody else, as in `Owned by others`.
OWNED = word_set("owned")
EDITS = word_set(
    "edit edits edited editing touch touched touching change changes changed changing modify modified modifying "
    "modification modifications write writes written update updates updated alter altered anfassen angefasst "
    "aendern geaendert aenderung aenderungen veraendern veraendert bearbeiten bearbeitet anruehren"
)
# One kind of change. Forbidding it does not freeze a file.
PARTIAL_EDITS = word_set(
    "new create created add added delete deleted remove removed rename renamed move moved mod extend neu neue "
    "anlegen erstellen loeschen"
)
# With fillers, these make a label that counts only outside a list: `Modify`, `Target files`, `Exclusive write scope`.
CHANGE_VERBS = word_set(
    "modify touch edit change create update add delete remove write writes owns aendern anfassen bearbeiten anlegen "
    "erstellen loeschen zieldatei zieldateien zielpfade schreibzugriff schreibrechte aenderungsumfang changeset"
)
# These need a word such as `files` beside them.
AFFECTED = word_set(
    "target targeted affected impacted involved exclusive primary main planned intended assigned ownership access "
    "betroffene betroffener geaenderte aendernde bearbeitende bearbeitete erstellende exklusiver ziel"
)
# The header of a column of yes and no.
ACCESS = word_set("access permission permissions zugriff rechte")
BANS = word_set(
    "forbidden frozen protected prohibited disallowed denied deny denylist blacklist blocklist locked immutable "
    "banned freeze sperrliste unantastbar untersagt "
    "untouchable untouched unchanged offlimits handsoff nogo tabu verboten verbotene verbotener eingefroren "
    "eingefrorene eingefrorener gesperrt gesperrte geschuetzt geschuetzte unveraendert"
)
# These ban a practice as readily as a file: "Forbidden: shims in `src/`". `allowed` does so after a negation.
PROHIBITS = word_set(
    "forbidden prohibited disallowed banned allowed permitted nogo verboten verbotene untersagt erlaubt tabu"
)
# With one of these, such a ban is about files all the same.
NAMES_FILES = (FILES | AREAS | COMPONENTS | EDITS).union(
    word_set("anything everything code sources contents unchanged untouched alles inhalt unveraendert bleibt stays")
)
LEFT_OUT = word_set("excluded exclusions ausgeschlossen ausgeschlossene")
# As a heading, this opens a frozen list. As a label in a list, it opens that list's exceptions.
EXCLUDED = "excluded"
READS = word_set("read reads readable readonly ro lesen lesend lesbar schreibgeschuetzt schreibgeschuetzte")
READ_ONLY = "readonly"
READ_ONLY_WORDS = word_set("readonly ro")

# The label of a path list is any phrase made only of these words.
LIST_WORDS = frozenset[str]().union(
    *(FILES, AREAS, SCOPE_LABELS, PERMITS, EDITS, PARTIAL_EDITS, BANS, LEFT_OUT, READS, PHASES, TRACKS),
    *(NEGATIONS, ONLY, OTHERS, OUTSIDE, EXCEPTS, PLACES, JOINERS, COPULAS, FILLERS),
)
LOOSE_WORDS = CHANGE_VERBS.union(AFFECTED, FILES, AREAS, EDITS, PARTIAL_EDITS, FILLERS, JOINERS, PHASES, ONLY)
