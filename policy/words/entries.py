"""The words around a path in an entry, and the names that are or are not paths."""

from activemd.policy.words import word_set
from activemd.policy.words.grammar import COPULAS, FILLERS, NEGATIONS, ONLY
from activemd.policy.words.lists import EDITS, NAMES_FILES, PARTIAL_EDITS, READS
from activemd.policy.words.phases import PHASES

# Before a path.

# The path is only mentioned: "see `a.py`".
MENTIONS = word_set(
    "see cf like similar mirrors mirror example examples eg template reference references referenced described "
    "documented defined specified note notes why reason rationale depends dependencies imports use uses using "
    "instead run verify verification validation acceptance command commands branch read reading input inputs "
    "later future previously formerly was were whatever siehe vgl wie beispiel beispiele vorlage referenz hinweis "
    "befehl spaeter frueher statt candidate candidates possibly maybe related relevant prerequisites "
    "inspect review consult study look browse background modelled modeled pruefen ansehen"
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
# What a ban calls a practice.
PRACTICES = word_set(
    "shim shims wrapper wrappers alias aliases fallback fallbacks workaround workarounds hack hacks stub stubs mock "
    "mocks mocking monkeypatching import imports importing export exports reexports dependency dependencies call calls "
    "calling use using usage print prints printing logging sleep sleeps eval exec global globals singletons state "
    "sql queries requests io secrets credentials passwords hardcoded hardcoding magic todo todos fixme fixmes comments "
    "placeholders asserts assertions casts casting suppressions ignores noqa skips skipping catching swallowing bare "
    "blocking reflection recursion inheritance logic effects duplication emojis ` "
    "importe importieren aufruf aufrufe verwendung nutzung abhaengigkeit abhaengigkeiten globale globaler zustand "
    "platzhalter kommentare passwoerter geheimnisse zugangsdaten hartkodierte seiteneffekte logik geschaeftslogik "
    "ausgaben netzwerkzugriffe datenbankzugriffe importshims kompatibilitaetsschichten"
)
_ANY_CHANGE = EDITS | word_set("commit commits work anpassung anpassungen eingriff eingriffe arbeit arbeiten")
# A ban with a word of the first set is on a practice, unless it also has one of the second. Any other is on files.
PRACTICE_UNLESS = (
    (PRACTICES, NAMES_FILES | CODE_UNITS | _ANY_CHANGE),
    (
        PARTIAL_EDITS
        | word_set(
            "adding creating deleting removing renaming moving shim shims compat compatibility wrapper dead duplicate "
            "duplicated commented temporary scratch debug unused additional extra toter temporaere auskommentierter "
            "neuer neuen weitere"
        ),
        _ANY_CHANGE,
    ),
    (word_set("breaking"), word_set("")),
)
# In a frozen list, this starts a ban on one thing: "No retries in `src/`".
NOT_ANY = word_set("no kein keine")
# A name before a path in brackets has none of these after its first word: "tests for the tax module (`tax.py`)".
RELATES = word_set(
    "the a an for of on in to from with by at as about after like than that which der die das dem den des ein eine "
    "fuer von vom zu zum zur mit nach aus wie ueber analog"
)
# Two of these forbid, as in "leave `db/` alone", and so does one with a word of editing.
AVOIDS = word_set("without avoid leave alone spare skip meiden")
AVOID = "avoid"
# As a label of paths, the first of these freeze them. The second may mean that or not, so `status` lists the line.
AVOID_LABELS = "Avoid, To avoid, Avoid files, Avoid touching, Avoid editing, Avoid changing, Meiden, Vermeiden"
MAY_BAN = AVOIDS | word_set("keep preserve ignore not never dont exclude vermeiden behalten auslassen nicht nie")
# As all that stands before a path in an allowed list, these keep it out of the list.
PASSES_OVER = word_set("avoid skip meiden vermeiden auslassen ueberspringen")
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
# In a frozen list, the path is not what the sentence freezes. Over the folded words, with `_` for the path.
_THE = r"(?: (?:the|der|die|das|dem|den|des))?(?: (?:package|module|file|folder|code in|paket|moduls?|datei|ordner))?"
_JUST = r"(?: (?:only|just|all|mainly|entirely|nur|allein|ausschliesslich))?"
_TASK = r"(?:task|ticket|phase|work|fix|bug|changes?|we|aufgabe|arbeit|fehler|wir)"
_IS_IN = rf"(?:is|are){_JUST} (?:about|in|inside)|(?:lives|lies|stays?|work|liegt|arbeiten){_JUST} (?:in|inside|on|an)"
NOT_WHAT_IS_FROZEN = (
    # The subject of a reason.
    rf"\b(?:because(?: of)?|since|so that|weil|da|denn|damit|wegen){_THE} _ (?!\w+ (?:frozen|eingefroren))"
    rf"|\bas{_THE} _ (?:import|use|call|need|depend|rel[iy]|read)"
    # A user.
    rf"|\b(?:used|imported|called|needed|required|read|loaded|referenced) (?:by|from|in){_THE} _"
    rf"|\b(?:von|vom|aus){_THE} _ (?:aus )?(?:genutzt|benutzt|verwendet|importiert|aufgerufen|gebraucht|gelesen)"
    r"|_ (?:imports|uses|calls|needs|reads|(?:depends|relies) on) (?:it|them|these files) $"
    # The task's own area.
    rf"|^(?!.*\b(?:no|not|nothing|kein\w*|nicht)\b.*_).*\b(?:{_TASK}{_JUST} (?:{_IS_IN}|concerns|betrifft)|only fix"
    rf"|(?:focus(?:es)?|fokus)(?: is| liegt)?{_JUST} (?:on|auf)|geht(?: es)?{_JUST} um){_JUST}{_THE} _"
    # An aspect.
    rf"|\b(?:{'|'.join(sorted(ASPECTS))}) (?:of|in|von){_THE} _"
    # A freeze that is over.
    rf"|_ (?:was|were|war|waren) (?!.*\b(?:{_RESERVED}|if|when|only|phase|wenn|nur|nach)\b).*"
    r"(?:(?:but|and)(?: it| they| now)* (?:may|can|is now|are now)|(?:darf|duerfen|kann) aber) "
    rf"(?:\w+ ){{0,3}}(?:{_CHANGED}|open)"
)
# The pattern is slow to compile, so it is tried only where one of these stands near the path.
BESIDE_THE_FREEZE = ASPECTS | word_set(
    "because since so weil da denn damit wegen as by from used imported called needed required read loaded referenced "
    "von vom aus it them these task ticket phase work fix fixes bug change changes we aufgabe arbeit fehler wir focus "
    "focuses fokus geht was were war waren"
)
_NEEDS = word_set(
    "need needs needed require requires required necessary braucht brauchen noetig notwendig erforderlich"
)
_BACKGROUND = word_set("background orientation inspiration comparison information hintergrund orientierung vergleich")
_SAKE = word_set("for as als zur zum") | ONLY
_QUALIFIES = WITHDRAWS | ONLY | STARTS_QUALIFIER | FILLERS | PHASES
_GRAMMAR = COPULAS | word_set("do does doesnt to any a it itself will should here code zu hier")
# Remarks that take a path back: the words that one may hold, and then the sets of which it needs one word each.
WITHDRAWALS = (
    (_QUALIFIES, WITHDRAWS),
    (_QUALIFIES | _BACKGROUND | _SAKE | READS, _BACKGROUND, _SAKE),
    (_GRAMMAR | NEGATIONS | _NEEDS | EDITS, NEGATIONS | word_set("doesnt"), _NEEDS, EDITS),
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
