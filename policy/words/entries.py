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
    "see cf described documented explained specified use using instead run branch siehe vgl statt stattdessen nutze "
    "verwende unlike anders"
)
# "Work is limited to `src/`", and "Changes must stay inside `src/`".
CONFINES = word_set("limited restricted confined beschraenkt begrenzt")
STAYS = word_set("stay remain")
MUST = "must"
# "Rename `a.py` to `b.py`" allows both.
MOVES = word_set("rename renamed move moved umbenennen verschieben")
# "The billing module `src/billing/`".
CODE_UNITS = word_set(
    "module modules package packages helper helpers script scripts component components modul paket pakete skript "
    "skripte komponente komponenten hilfsmodul"
)
# The path after one of these may be only the place of a practice: "shims in `src/`", "imports from `db/`".
WHERE_DONE = word_set("in into to from under inside within below across throughout im unter innerhalb aus nach")
# A thing with one of these is a practice, even beside a word such as `files`: "dead code in `src/`".
PRACTICES = word_set(
    "shim shims compat compatibility wrapper dead duplicate duplicated commented breaking temporary scratch debug "
    "unused additional extra toter temporaere auskommentierter weitere"
)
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
# A place in a file: "`a.py` function `load`", "`a.md` last section".
FILE_PARTS = word_set(
    "line lines row rows section sections chapter paragraph heading header footer table entry key function functions "
    "method methods class block constant constants docstring docstrings comment comments zeile zeilen abschnitt "
    "abschnitte kapitel absatz tabelle eintrag funktion funktionen methode methoden klasse konstante kommentar"
)
# One with a number, which says nothing about its path: "§2", "lines 7-9", "line 7 of".
NUMBERED_PART = (
    r"(?i:§+ ?[\w.]*\w|(?:(?:at|around|near|in|ab|bei) )?(?:lines? |ll?\. ?|L|rows? |sections? |chapters? |zeilen? "
    r"|z\. ?|abschnitt |kapitel )~?\d+(?:(?:[.–-]L?| (?:to|and|bis|und) )\d+)*\+?)(?: (?:of|von))?(?![\w/-]|\.\w)"
)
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
# The path is put off: "only later if", "deferred to T-9", "in a follow-up". Over the folded words of one phrase, in
# which a word such as `deferred` must not just describe a thing, as in "deferred imports" and "used later by".
_BEFORE_LATER = (
    r"list|scope|status|but|only|is|are|was|has|been|will|to|be|can|comes?|waits?|do|done|it|this|that|they|add|added|create|created|"
    r"edit|edited|change|changed|changes|touch|touched|modify|left|leave|kept|keep|saved?|reserved|planned|moved|"
    r"pushed|explicitly|maybe|perhaps|possibly|optional|in|for|until|at|as|an?|the|some|aber|nur|erst|ist|sind|wird|"
    r"werden|kommt|kommen|folgt|folgen|bleibt|fuer|im|zu|auf|einem|einer|einen|eine?|den|die|das|vielleicht"
)
_WORK = (
    r"prs?|mrs?|pull request|commits?|tasks?|tickets?|issues?|story|steps?|stages?|phases?|sprints?|iterations?|"
    r"milestones?|releases?|versions?|rounds?|sessions?|changes?|work|date|time|point|aufgaben?|schritt|runde|"
    r"sitzung|zeitpunkt"
)
_LATER = (
    rf"(?:later|future|follow ?ups?(?! to)|subsequent|spaeter\w*|kuenftig\w*|folge\w*)(?: (?:{_WORK}))?|deferred|"
    r"defer|postponed|put off|parked|on hold|eventually|afterwards|not (?:for )?now|vertagt|zurueckgestellt|"
    r"aufgeschoben|(?:noch|vorerst|jetzt) nicht$|(?:next|another|a separate|naechste[nmrs]?|separate[nm]|anderen|"
    rf"not (?:in|part of|for) this|nicht (?:in|teil) diese[mrs]) (?:{_WORK})"
)
_AFTER_LATER = (
    r"to|until|till|if|when|once|after|in|on|for|pending|as|because|only|and|see|auf|bis|wenn|falls|sobald|nach|im|"
    r"fuer|siehe|anfassen|aendern|anlegen|ergaenzen|hinzufuegen|bearbeiten|angefasst|geaendert|ergaenzt|angelegt"
)
PUT_OFF = (
    rf"(?:(?:{_BEFORE_LATER}) )*(?:(?:{_LATER})(?:$| (?:{_AFTER_LATER}|\w*\d\w*)\b)"
    rf"|(?:not (?:until|before)|erst (?:nach|wenn|mit|in|im|ab)|verschoben auf) (?!phase)|moved to (?:ticket|issue))"
    r"|auf .* (?:verschoben|vertagt)$"
)
# The pattern is slow to compile, so it is tried only on a phrase with one of these.
PUT_OFF_WORDS = word_set(
    "later future follow followup followups subsequent deferred defer postponed off parked hold eventually afterwards "
    "now yet next another separate until before spaeter spaetere spaeteren spaeterer kuenftigen folge folgeticket "
    "folgeaufgabe vertagt zurueckgestellt aufgeschoben verschoben noch erst naechste naechsten naechster naechstes "
    "separaten separatem anderen not nicht moved"
)
# In a frozen list, the sentence says that the path may change. Over its folded words, with `_` for the path.
_CHANGED = (
    r"chang|edit|modif|touch|updat|refactor|rewr|exten|grow|adjust|adapt|rework|aender|geaender|veraender|bearbeit|"
    r"angepasst|erweiter|umgebaut|angefasst|wachs"
)
_RESERVED = r"not|no|never|nothing|nobody|nicht|nie|kein\w*|niemand|by|von|later|after|once|approv\w+|ask\w*|freigabe"
MAY_CHANGE = (
    rf"^(?!.*\b(?:{_RESERVED})\b)(?:(?:only |instead |please )?(?:add|put|edit|modify|create|write|extend|work) .*_"
    r"|(?:changes|edits|aenderungen) .*_ (?:are|sind) (?:fine|ok|okay|welcome|in ordnung)"
    rf"|.*_ (?:\w+ |.* (?:but|aber) (?:it )?)?(?:may|can|darf|duerfen|kann|koennen) (?:\w+ ){{0,3}}(?:{_CHANGED})"
    r"|.*_ (?:\w+ )?(?:is|are|stays?|remains?|ist|sind|bleibt|bleiben) (?:still |weiterhin )?"
    r"(?:open|free|editable|writable|allowed|in scope|fair game|offen|frei|erlaubt|aenderbar)\b"
    r"|.*\b(?:(?:go|goes|happens?|lands?|gehoert|gehoeren|kommt|kommen) (?:only )?(?:in|into|to|under|nach|unter)"
    r"|belongs? in|only (?:touches|changes|edits|modifies)|(?:limited|restricted|confined) to|feel free.*) _)"
    r"|_ (?:\w+ )?(?:is|are|ist|sind) (?:not|no longer|nicht(?: mehr)?) (?:frozen|locked|eingefroren|gesperrt|tabu)"
)
REFUSED = "no"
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
