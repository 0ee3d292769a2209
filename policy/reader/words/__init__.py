"""Every label and word that the reader knows, in English and German.

Matching ignores letter case, emphasis, hyphens and underscores, and takes `ä` for `ae`. Sets hold the folded form.
"""

from __future__ import annotations


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Labels, as comma lists. The first is the one that messages suggest and editors write.
SECTIONS = {
    "goal": "Goal, Goals, Overall goal, Main goal, Objective, Purpose, Mission, Gesamtziel, Ziel, Ziele",
    "next_step": "Next step, Next steps, Next action, Next actions, Exact next action, Exact next step, Next, "
    "Nächster Schritt, Nächste Schritte, Nächste Aktion",
    "status_log": "Status log, Progress log, Work log, Session log, Log, Status-Protokoll, Fortschrittslog, Protokoll",
    "decision_log": "Decision log, Decisions log, Entscheidungslog, Entscheidungsprotokoll",
    "settings": "Commit contract, Commit and PR contract, Commit PR contract, PR contract, Commit rules, "
    "Commit and PR rules, Commit and pull request rules, Commit-Konventionen, "
    "Commit policy, Commit conventions, Settings, activemd, Commit- und PR-Vertrag, Commit-Vertrag, "
    "Commit-PR-Vertrag, PR-Vertrag, Commit-Regeln, Einstellungen",
    "gates": "Gate order, Gates, Gate sequence, Quality gates, Gate-Reihenfolge, Reihenfolge der Gates",
    "tracks": "Parallel tracks, Tracks, Parallele Tracks, Spuren, Parallele Spuren",
    "phases": "Phases, Stages, Waves, Phasen",
    "current_track": "Current track, Active track, Aktueller Track, Aktiver Track, Aktuelle Spur",
    "branch": "Branch, Branches, Branch pattern, Zweig",
    "status": "Status, State, Stand, Zustand",
    "name": "Name, Bezeichnung",
    "pointer": "Contract, Active contract, Current contract, Vertrag, Aktiver Vertrag, Aktueller Vertrag",
    "exceptions": "Except, Except for, Exception, Exceptions, Excluding, Exclude, Excluded, But not, Außer, "
    "Ausnahme, Ausnahmen, Ausgenommen",
    "notes": "Notes, Note, Background, Context, Report, Result, Results, Summary, Findings, Lessons learned, FAQ, "
    "Open questions, Decisions, Entscheidungen, Notizen, Hinweis, Hinweise, Hintergrund, Kontext, Bericht, "
    "Ergebnis, Offene Fragen",
}
# Keyed by the field of Settings.
SETTINGS = {
    "title": "Title, Title schema, Title format, Title template, Commit title, Commit title format, Titel, "
    "Titel-Schema, Titel-Format, Commit-Titel",
    "types": "Types, Commit types, Allowed types, Typen, Erlaubte Typen",
    "max_title_length": "Max title length, Title length, Title max length, Max Titellänge",
    "required_trailers": "Required trailers, Required trailer, Pflicht-Trailer, Erforderliche Trailer",
    "max_files": "Max files, Max files per commit, Max changed files, Max files changed, Max Dateien, "
    "Max Dateien pro Commit",
    "max_lines": "Max lines, Max lines per commit, Max changed lines, Max lines changed, Max Zeilen, "
    "Max Zeilen pro Commit",
    "checkpoint": "Checkpoint, Checkpoint file, Checkpoint-Datei",
    "checkpoint_max_age": "Checkpoint max age, Max checkpoint age, Checkpoint max Alter, Checkpoint-Höchstalter",
    "checkpoint_max_commits": "Checkpoint max commits",
    "uniform_folders": "Uniform folders, Uniform folder, Einheitliche Ordner",
    "todo_ticket": "TODO needs ticket, TODO braucht Ticket",
    "off": "Off, Aus, Abgeschaltet",
    "warn_only": "Warn only, Nur warnen, Nur Warnung",
    "branches": "Branches, Zweige",
    "protected_branches": "Protected branches, Protected branch, Geschützte Branches, Geschützte Zweige",
    "exempt_authors": "Exempt authors, Ausgenommene Autoren",
    "override": "Override, Override mode, Freigabe, Freigabe-Modus",
    "override_trailer": "Override trailer, Freigabe-Trailer",
    "approvers": "Approvers, Freigeber, Genehmiger",
    "phase_advance": "Phase advance, Phasenwechsel",
    "gates_before_commit": "Gates before commit, Gates vor Commit, Gates vor dem Commit",
    "gate_timeout": "Gate timeout, Gate-Zeitlimit",
    "max_continuations": "Max continuations, Max Fortsetzungen",
    "agent_may_push": "Agent may push, Agent darf pushen",
    "handoff_commands.design": "Handoff design command, Handoff-Design-Befehl",
    "handoff_commands.review": "Handoff review command, Handoff-Review-Befehl",
    "handoff_commands.implement": "Handoff implement command, Handoff-Implementierungsbefehl",
    "handoff_rounds": "Handoff rounds, Handoff-Runden",
}
# These labels go on with a rule or with paths.
OPEN_SETTINGS = {"exempt": "Exempt from, Ausgenommen von", "banned_words": "Banned words in, Verbotene Wörter in"}
CHECKPOINT_FIELDS = {
    "branch": "branch, Current branch, Active branch, Git branch, Working branch, Zweig, Aktueller Branch",
    "updated": "updated, Last updated, Last update, Updated at, Updated on, Updated at UTC, Updated UTC, "
    "Last updated at, Last updated UTC, Last modified, Aktualisiert, Zuletzt aktualisiert, Letzte Aktualisierung, "
    "Letzte Änderung, Timestamp, As of, Stand, Date, Checkpoint date, Session date, Datum",
    "deploy": "deploy, Deployment, Deployed",
    "uncommitted": "uncommitted, Uncommitted changes, Uncommitted files, Nicht committet",
    "last_gate": "last_gate, Letztes Gate",
    "gate_target": "gate_target, Gate-Ziel",
    "baseline": "baseline, Basislinie",
    "fail_clusters": "fail_clusters, Failure clusters, Fehlercluster",
    "next_action": "next_action, Exact next action, Next exact action, Next step, Exact next step, Next actions, "
    "Next steps, Immediate next action, Immediate next step, Immediate next steps, Next concrete step, "
    "Next recommended action, Recommended next step, Recommended next action, Next task, Next up, Whats next, "
    "Nächster Schritt, Nächste Aktion, Nächste Schritte, Als Nächstes, Next session, Resume here, Next",
    "in_progress": "in_progress, Work in progress, In Arbeit",
}
COLUMNS = {
    "date": "Date, When, Day, Time, Timestamp, Datum, Wann, Zeit",
    "built": "Built, What was built, Done, What, Change, Changes, Work, Summary, Gebaut, Was gebaut, "
    "Was wurde gebaut, Was, Erledigt, Umgesetzt, Änderung",
    "tests": "Tests, Test, Test result, Test results, Gates, Testergebnis, Teststand",
    "debt": "Open debt, Debt, Remaining debt, Known debt, Tech debt, Open, Remaining, Open issues, Restschuld, "
    "Offene Restschuld, Offen, Offene Punkte",
    "gate": "Gate, Name, Check, Step, Stage, Stufe, Schritt, Prüfung",
    "command": "Command, Commands, Cmd, Run, Befehl, Kommando",
    "required": "Required, Mandatory, Pflicht, Erforderlich",
    "optional": "Optional",
    "timeout": "Timeout, Time limit, Timeout seconds, Zeitlimit",
    "path": "Path, File, Glob, Pattern, Pfad, Datei",
    "key": "Field, Key, Item, Setting, Property, Feld, Schlüssel, Einstellung",
}
OFTEN_MISSPELT = (
    "Allowed files, Allowed paths, Frozen scope, Frozen files, Forbidden files, Forbidden paths, Protected files, "
    "Commit contract, Gate order, Current phase, Current track, Erlaubte Dateien, Eingefrorener Scope, "
    "Aktuelle Phase, Commit- und PR-Vertrag, Gate-Reihenfolge"
)
# What the editors write: English, then German.
NEW_MARKER = ("Current phase", "Aktuelle Phase")
NEW_LOG = (
    ("Status log", "Date", "Built", "Tests", "Open debt"),
    ("Status-Log", "Datum", "Gebaut", "Tests", "Restschuld"),
)
NEW_MARKS = {"current": ("active", "aktiv"), "finished": ("done", "erledigt"), "open": ("open", "offen")}
GERMAN = _set("erlaubte dateien aktuelle gesamtziel naechster eingefrorener reihenfolge vertrag")
SYNONYMS = {"maximum": "max", "maximal": "max", "maximale": "max", "maximales": "max"}

# The label of a path list is any phrase made only of the words below.
FILES = _set(
    "file files path paths folder folders directory directories dirs globs fileset datei dateien pfad pfade ordner "
    "verzeichnis verzeichnisse"
)
AREAS = _set(
    "scope scopes area areas surface surfaces set zone zones modules locations targets bereich bereiche umfang zonen"
)
# After a word that forbids, these name files too. `Allowed packages` and `Forbidden imports` do not.
PARTS = _set("components contracts core interfaces layers parts module komponenten kern schnittstellen teile")
PERMITS = _set(
    "allowed allow allowlist allowlisted whitelist permitted may can editable writable writeable modifiable "
    "authorized authorised owned erlaubt erlaubte erlaubter zulaessige darf darfst duerfen aenderbare schreibbereich"
)
EDITS = _set(
    "edit edits edited editing touch touched touching change changes changed changing modify modified modifying "
    "modification modifications write writes written update updates updated alter altered anfassen angefasst "
    "aendern geaendert aenderung aenderungen veraendern veraendert bearbeiten bearbeitet anruehren"
)
ACCESS = _set("access permission permissions zugriff rechte")
TARGETS = _set("scope modifies touches")
PARTIAL_EDITS = _set(
    "new create created add added delete deleted remove removed rename renamed move moved mod extend neu neue "
    "anlegen erstellen loeschen"
)
NEGATIONS = _set("not no never dont cannot mustnt cant shouldnt nothing none nor nicht nie niemals kein keine nichts")
BANS = _set(
    "forbidden frozen protected prohibited disallowed denied deny denylist blacklist blocklist locked immutable "
    "banned freeze sperrliste unantastbar "
    "untouchable untouched unchanged offlimits handsoff nogo tabu verboten verbotene verbotener eingefroren "
    "eingefrorene eingefrorener gesperrt gesperrte geschuetzt geschuetzte unveraendert"
)
LEFT_OUT = _set("excluded exclusions ausgeschlossen ausgeschlossene")
READS = _set("read reads readable readonly ro lesen lesend lesbar schreibgeschuetzt schreibgeschuetzte")
ONLY = _set("only just solely exclusively nur ausschliesslich")
OTHERS = _set("other others else rest remaining andere anderen sonst sonstige uebrigen")
OUTSIDE = _set("outside out beyond ausserhalb")
EXCEPTS = _set(
    "except excluding excl exclude excludes excepting exception exceptions minus ausser ausgenommen ausnahme "
    "ausnahmen exkl exklusive ohne"
)
PLACES = _set("in under inside within below beneath at unter innerhalb im")
DEEP_PLACES = _set("under below beneath unter")
JOINERS = _set("and or plus also und oder sowie zusaetzlich")
NOR = _set("nor noch")
ARTICLES = _set("the any der die das den")
CONNECTIVES = _set("and for in during to of per by und fuer im waehrend pro je")
EACH = _set("per by each pro je")
ABOUT = _set("for of fuer von")
COPULAS = _set("is are be stay stays remain remains ist sind bleibt bleiben werden wird")
FILLERS = _set(
    "the a an this these those that following you your we i agent agents it its to for of on by per with do does "
    "must should shall will need needs please any all every everything anything exact exactly explicit explicitly "
    "strict strictly hard absolutely expected likely list listed here now current currently active each existing "
    "work context reference source repo repository code production test tests docs documentation keep leave but "
    "always immer root worker implementation final approved der die das den dem des diese dieser diesem folgende "
    "folgenden du es fuer pro je von zu zum an alle alles jede jeder allen bitte aktuelle aktuellen soll sollen muss "
    "muessen bestehende aber what was"
)
# Phrases that mean something else than their words, under the known words that stand for them.
_IDIOMS = {
    "offlimits": "off limits, hands off, no go, leave alone, finger weg, keep out of, keep out, stay out of",
    "except": "other than, apart from, aside from, save for, with the exception of, abgesehen von, mit ausnahme von, "
    "bis auf",
    "and": "as well as",
    "approval": "sign off",
    "readonly": "view only",
    "unchanged": "as it is, as they are",
    "excluded": "not in this phase, not part of this phase, nicht in dieser phase, left out, non scope",
    "excluded files": "files to avoid, restricted files, restricted paths, blocked files, blocked paths",
    "reference": "context only, for context, inspect only, zur info",
}
COMPOUNDS = {phrase: word for word, phrases in _IDIOMS.items() for phrase in phrases.split(", ")}

# Around a path.
FOLLOWERS = _set("if when as where plus itself und wenn falls bei nur only for to with without fuer")
KINDS = _set("module modules package packages modul paket")
DESCRIBES = _set("on after including incl recursively etc tests docs samt inkl inklusive rekursiv usw")
CONFINES = _set("limited restricted confined beschraenkt begrenzt")
DEFERS = _set("deferred postponed belongs erst ab gehoert verschoben zurueckgestellt")
ELSEWHERE = _set("repo repos repository repositories sibling outside external checkout ausserhalb extern")
ASIDES = _set(
    "see cf like similar mirrors mirror example examples eg template reference references referenced described "
    "documented defined specified note notes why reason rationale depends dependencies imports use uses using "
    "instead run verify verification validation acceptance command commands branch read reading input inputs "
    "later future previously formerly was were whatever siehe vgl wie beispiel beispiele vorlage referenz hinweis "
    "befehl spaeter frueher statt candidate candidates possibly maybe related relevant prerequisites "
    "inspect review consult study look browse background pruefen ansehen"
)
# In a frozen entry, the path after one of these is not what is frozen.
POINTERS = _set(
    "see cf described documented specified use using instead run branch siehe vgl statt stattdessen nutze verwende"
)
MOVES = _set("rename renamed move moved umbenennen verschieben")
TOWARDS = _set("to into as nach zu in")
ABBREVIATIONS = _set("excl exkl incl inkl")
HEDGES = _set("if when need needs needed wenn falls noetig")
SPARING = _set("without avoid leave alone spare skip meiden")
LAPSES = _set("yet longer anymore removed dropped from noch mehr")
SAME = "same as|as in|as for|as|like|all of|everything from|everything in|wie in|wie|alles aus"
TAKES_BACK = _set(
    "reference example branch later future read reading input deferred postponed revoked withdrawn maybe tbd "
    "proposed requested rejected referenz beispiel spaeter zurueckgestellt gestrichen abgelehnt vorgeschlagen nein"
)
ASKS = _set(
    "ask asking approval approved agrees permission confirmation signoff ok freigabe ruecksprache nachfragen "
    "genehmigung"
)
CONDITIONS = _set("only with if when after before ask first needs need requires required pending nur mit nach vorher")
ASPECTS = _set("api apis signature signatures behavior behaviour interface semantics signatur verhalten schnittstelle")
BARE_FILES = _set("makefile dockerfile containerfile justfile gemfile rakefile procfile jenkinsfile license codeowners")
USUAL_FOLDERS = _set(
    "src lib app apps bin cmd pkg docs doc tests test scripts tools config migrations packages public assets examples "
    "vendor"
)
NOT_PATHS = _set("and/or und/oder n/a i/o ci/cd w/o e.g i.e z.b d.h node.js next.js vue.js tbd tba todo xxx etc")
COMMANDS = _set(
    "git npm npx pnpm yarn bun node deno python python3 pytest pip uv poetry tox nox ruff mypy make just cargo go "
    "mvn gradle dotnet docker kubectl bash sh cd cat ls rm mv cp grep curl echo test true false tsc eslint jest "
    "vitest bundle rake php composer swift import from def class"
)
NOTHING = _set("none nothing no na nil null empty keine keiner keins kein nichts leer")
FOR_NOW = _set("while until yet in")
YES = _set("yes y true on x required ja an pflicht")
NO = _set("no n false off never none nein aus nie keine")

# Phases and tracks.
PHASES = _set(
    "phase phases phasen step steps stage stages task tasks wave pr milestone sprint slice ticket schritt etappe "
    "stufe welle aufgabe meilenstein"
)
TRACKS = _set("track tracks spur")
CURRENT = _set("current active aktuelle aktueller aktuelles aktive aktiver laufende")
# The words before a phase that make a range of it.
REACHES = {
    "from": "from, since, starting with, starting in, not before, not until, ab, seit",
    "after": "after, nach",
    "until": "until, through, up to, bis",
    "before": "before, vor",
    "not": "not in, except in, nicht in, ausser in",
}
STATES = "Status, State, Current, Current status, Current state, Now, Stand, Aktuell, Aktueller Stand"
ALWAYS = _set("always throughout independent immer stets phasenuebergreifend")
SHARED = _set("shared common global general bookkeeping gemeinsam gemeinsame allgemein")
MARKS = {
    "current": "active, current, now, in progress, ongoing, doing, wip, running, started, you are here, we are here, "
    "current phase, active phase, aktiv, aktuell, jetzt, in Arbeit, läuft, laufend, in Bearbeitung, aktuelle Phase",
    "finished": "done, complete, completed, finished, closed, merged, shipped, all done, cancelled, skipped, "
    "erledigt, fertig, abgeschlossen, beendet",
    "open": "open, planned, pending, todo, next, not started, later, upcoming, blocked, waiting, paused, offen, "
    "geplant, ausstehend, später",
}
SYMBOLS = {"current": "←⬅👈👉▶🔄🚧🟡", "finished": "✅✔✓☑", "yes": "✅✔✓☑", "no": "❌✗✘🚫⛔🔒"}
# A section whose heading starts with one of these is not in force.
RETIRED = _set(
    "archive archived history historical old previous former past superseded obsolete deprecated completed finished "
    "done example examples sample template future upcoming later backlog wishlist proposed rejected archiv archiviert "
    "historie alt alte fruehere veraltet erledigt erledigte abgeschlossen abgeschlossene beispiel beispiele vorlage "
    "spaeter deferred postponed zurueckgestellt"
)
ARCHIVES = _set("archive archiv")
SURELY_RETIRED = _set("archive archived previous superseded obsolete archiv archiviert fruehere veraltet")
NEXT = _set("next then after before naechste naechster danach nach vor")

# Values.
CHOICES = {"jeder": "anyone", "mensch": "human", "signiert": "signed", "gate": "gates"}
EVERYTHING = _set("all any every everything anything each alle allen alles jede jeder")
UNLIMITED = _set("off none no unlimited never aus keine unbegrenzt")
CONVENTIONAL = _set("conventional")
TITLE_FIELDS = _set("type scope ticket phase track summary subject description typ bereich beschreibung")
SECONDS = {
    1: _set("s sec secs second seconds sek sekunde sekunden"),
    60: _set("m min mins minute minutes minuten"),
    3600: _set("h hr hrs hour hours std stunde stunden"),
    86400: _set("d day days tag tage tagen"),
    604800: _set("w week weeks woche wochen"),
}
