"""The words around a path in an entry, and the names that are or are not paths."""

from activemd.policy.words import word_set

# Before a path.

# The path is only mentioned: "see `a.py`".
MENTIONS = word_set(
    "see cf like similar mirrors mirror example examples eg template reference references referenced described "
    "documented defined specified note notes why reason rationale depends dependencies imports use uses using "
    "instead run verify verification validation acceptance command commands branch read reading input inputs "
    "later future previously formerly was were whatever siehe vgl wie beispiel beispiele vorlage referenz hinweis "
    "befehl spaeter frueher statt candidate candidates possibly maybe related relevant prerequisites "
    "inspect review consult study look browse background pruefen ansehen"
)
# In a frozen entry, the path after one of these is not what is frozen.
POINTS_ELSEWHERE = word_set(
    "see cf described documented specified use using instead run branch siehe vgl statt stattdessen nutze verwende"
)
# "Work is limited to `src/`", and "Changes must stay inside `src/`".
CONFINES = word_set("limited restricted confined beschraenkt begrenzt")
STAYS = word_set("stay remain")
MUST = "must"
# "Rename `a.py` to `b.py`" allows both.
MOVES = word_set("rename renamed move moved umbenennen verschieben")
# "The billing module `src/billing/`".
CODE_UNITS = word_set("module modules package packages modul paket")
# Two of these forbid, as in "leave `db/` alone", and so does one with a word of editing.
AVOIDS = word_set("without avoid leave alone spare skip meiden")
AVOID = "avoid"
# These start a ban such as "Keep `db/` unchanged". As the whole of a table cell, `KEEP` means read-only.
STARTS_BAN = word_set("keep leave")
KEEP = "keep"
# Before a phase whose list is taken over: "same as phase 1", "phase 1 plus `docs/`".
SAME_AS = r"same as|as in|as for|as|like|all of|everything from|everything in|wie in|wie|alles aus"
PHASE_PLUS = r"phase \w+ (?:plus|\+) "

# After a path.

# The path still counts: "`a.py` if needed", "`tests/` including fixtures".
STARTS_QUALIFIER = word_set("if when as where plus itself und wenn falls bei nur only for to with without fuer")
DESCRIBES = word_set("on after including incl recursively etc tests docs samt inkl inklusive rekursiv usw")
IF_NEEDED = word_set("if when need needs needed wenn falls noetig")
# A part of a file. Freezing it does not freeze the file.
ASPECTS = word_set(
    "api apis signature signatures behavior behaviour interface semantics signatur verhalten schnittstelle"
)
# The path belongs to a later phase.
DEFERS = word_set("deferred postponed belongs erst ab gehoert verschoben zurueckgestellt")
# The path is meant to lie outside the repository.
ELSEWHERE = word_set("repo repos repository repositories sibling outside external checkout ausserhalb extern")
# The path does not count: "(for reference)", "(no longer in scope)", "(only with approval)".
WITHDRAWS = word_set(
    "reference example branch later future read reading input deferred postponed revoked withdrawn maybe tbd "
    "proposed requested rejected referenz beispiel spaeter zurueckgestellt gestrichen abgelehnt vorgeschlagen nein"
)
REFUSED = "no"
NEXT_PHASE = ("next phase", "naechste phase")
NO_LONGER = word_set("yet longer anymore removed dropped from noch mehr")
APPROVALS = word_set(
    "ask asking approval approved agrees permission confirmation signoff ok freigabe ruecksprache nachfragen "
    "genehmigung"
)
CONDITIONS = word_set(
    "only with if when after before ask first needs need requires required pending nur mit nach vorher"
)
APPROVED = "approved"

# An entry that allows nothing: "None while we review".
NONE = "none"
FOR_NOW = word_set("while until yet in")

# What the reader puts in the place of a symbol or a table cell, to read it like any other remark.
SAYS_FORBIDDEN = "forbidden"
SAYS_ALLOWED = "allowed"
SAYS_READ_ONLY = "read-only"
SAYS_EXCEPT = "except"
SAYS_MAYBE = "maybe"

# Names.

# Files without an extension, and folders that are paths even without a slash.
BARE_FILES = word_set(
    "makefile dockerfile containerfile justfile gemfile rakefile procfile jenkinsfile license codeowners"
)
USUAL_FOLDERS = word_set(
    "src lib app apps bin cmd pkg docs doc tests test scripts tools config migrations packages public assets examples "
    "vendor"
)
NOT_PATHS = word_set("and/or und/oder n/a i/o ci/cd w/o e.g i.e z.b d.h node.js next.js vue.js tbd tba todo xxx etc")
PLACEHOLDER_PATH = r"path/to/"
# The full stop after one of these ends no sentence.
ABBREVIATIONS = word_set("excl exkl incl inkl")
# Text that starts with one of these is a command or code.
COMMANDS = word_set(
    "git npm npx pnpm yarn bun node deno python python3 pytest pip uv poetry tox nox ruff mypy make just cargo go "
    "mvn gradle dotnet docker kubectl bash sh cd cat ls rm mv cp grep curl echo test true false tsc eslint jest "
    "vitest bundle rake php composer swift import from def class"
)
