"""The labels of sections, settings, checkpoint fields and table columns."""

from activemd.policy.words import word_set

# Keyed by the role of the section. The labels of path lists are made of the words in `lists`.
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
    "trunk_branches": "Trunk branches, Trunk branch, Trunk-Branches, Hauptzweige",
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
    "tasks": "Tasks, Aufgaben",
    "every_task_may_change": "Every task may change, Jede Aufgabe darf ändern",
    "lockfiles": "Lockfiles, Lockdateien",
    "check_request_title": "Check request title, Check PR title, Check pull request title, Check merge request title, "
    "Request-Titel prüfen, PR-Titel prüfen",
    "protect_tests": "Protect tests, Tests schützen",
}
# These labels go on with a rule or with paths.
OPEN_SETTINGS = {"exempt": "Exempt from, Ausgenommen von", "banned_words": "Banned words in, Verbotene Wörter in"}
# The two settings that take rule ids, by their first letters: the labels are too short to find a misspelling in.
RULE_SETTINGS_BY_START = {"of": "Off", "wa": "Warn only"}
LAST_SESSION_LABELS = "Last activity, Last session, Letzte Aktivität, Letzte Sitzung, Letzte Session"
CHECKPOINT_FIELDS = {
    "branch": "branch, Current branch, Active branch, Git branch, Working branch, Zweig, Aktueller Branch",
    "updated": "updated, Last updated, Last update, Updated at, Updated on, Updated at UTC, Updated UTC, "
    "Last updated at, Last updated UTC, Last modified, Aktualisiert, Zuletzt aktualisiert, Letzte Aktualisierung, "
    "Letzte Änderung, Timestamp, As of, Stand, Date, Checkpoint date, Session date, Datum, " + LAST_SESSION_LABELS,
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
# The columns beside a table's labels. A `description` holds the values, unless a `state` follows it.
VALUE_COLUMNS = {
    "value": "Value, Current value, Current, Content, Entry, Wert, Aktueller Wert, Aktuell, Inhalt, Eintrag",
    "state": "State, Current state, Current status, Now, Latest, Stand, Aktueller Stand, Zustand, Jetzt, Angabe",
    "description": "Description, Definition, Hint, Help, Note, Comment, Beschreibung, Hinweis, Kommentar",
    "explanation": "Purpose, Meaning, Explanation, What it means, What goes here, Zweck, Bedeutung, Erklärung, "
    "Erläuterung",
}
# The header of a column of ids, and the words that `Phase no.` or `Track name` may add to a header.
ID_HEADER = "id"
HEADER_EXTRAS = word_set("id no nr name")
# A label that is nearly one of these is an error.
OFTEN_MISSPELT = (
    "Allowed files, Allowed paths, Frozen scope, Frozen files, Forbidden files, Forbidden paths, Protected files, "
    "Commit contract, Gate order, Current phase, Current track, Erlaubte Dateien, Eingefrorener Scope, "
    "Aktuelle Phase, Commit- und PR-Vertrag, Gate-Reihenfolge"
)
# Ordinary words that are as close to one of those as a typo is: `Protected fields` is no `Protected files`.
NO_TYPOS = word_set(
    "field fields filter filters fixes fix flags flows fails films fires fills fines lines links rules roles tiles "
    "titles sites sizes times modes bytes types values pipes figures filings fees views pages parts ports posts patch "
    "patches pairs facts paints paste months maths stats pads pacts score scores slope store code date data rate late "
    "gaze game border phrase phrases case base cause pause phone purpose stack trace traces tick trick truck rank task "
    "trap trail train comment community contact contacts contrast context construct concurrent recurrent parent "
    "projected predicted broken chosen daten datum zeiten seiten dateityp phrasen antrag eintrag beitrag"
)
# Words that count as another one in any label.
SYNONYMS = {"maximum": "max", "maximal": "max", "maximale": "max", "maximales": "max"}

# A folder or a file name with one of these words holds archived documents.
ARCHIVED_PATH = r"archives?|archived|archiv|archiviert|attic"
