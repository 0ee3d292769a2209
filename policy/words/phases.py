"""The words that name phases and tracks, and say how far they are."""

from activemd.policy.words import word_set

# The usual word. A document may call its phases by any of `PHASES`.
PHASE = "phase"
PHASES = word_set(
    "phase phases phasen step steps stage stages task tasks wave pr milestone sprint slice ticket schritt etappe "
    "stufe welle aufgabe meilenstein"
)
TRACKS = word_set("track tracks spur")
# A label that starts so names no single track.
PLURAL_TRACKS = r"tracks"
# After a number, as German counts: `2. Phase`.
ORDINAL_PHASE = r"[Pp]hase"
CURRENT = word_set("current active aktuelle aktueller aktuelles aktive aktiver laufende")
# A phase after one of these is not the current one.
NEXT = word_set("next then after before naechste naechster danach nach vor")
# Labels whose value may name the current phase: `Status: Phase 2 in progress`.
STATUS_LABELS = "Status, State, Current, Current status, Current state, Now, Stand, Aktuell, Aktueller Stand"

# Between and after ids: `1 and 2`, `1 to 3`, `2 ff`.
ID_AND = r"and|und"
ID_TO = r"to|bis"
ID_ONWARDS = r"ff"
# The words before a phase that make a range of it.
REACHES = {
    "from": "from, since, starting with, starting in, not before, not until, ab, seit",
    "after": "after, nach",
    "until": "until, through, up to, bis",
    "before": "before, vor",
    "not": "not in, except in, nicht in, ausser in",
}
REACH_WORDS = word_set(" ".join(REACHES.values()).replace(",", ""))
# The label of what holds in every phase. One of `SHARED` means that only outside a phase.
ALWAYS = word_set("always throughout independent immer stets phasenuebergreifend")
SHARED = word_set("shared common global general bookkeeping gemeinsam gemeinsame allgemein")

# How far a phase is, in words and in symbols. The symbols for yes and no stand in tables and entries.
MARKS = {
    "current": "active, current, now, in progress, ongoing, doing, wip, running, started, you are here, we are here, "
    "current phase, active phase, aktiv, aktuell, jetzt, in Arbeit, läuft, laufend, in Bearbeitung, aktuelle Phase",
    "finished": "done, complete, completed, finished, closed, merged, shipped, all done, cancelled, skipped, "
    "erledigt, fertig, abgeschlossen, beendet",
    "open": "open, planned, pending, todo, next, not started, later, upcoming, blocked, waiting, paused, offen, "
    "geplant, ausstehend, später",
}
SYMBOLS = {"current": "←⬅👈👉▶🔄🚧🟡", "finished": "✅✔✓☑", "yes": "✅✔✓☑", "no": "❌✗✘🚫⛔🔒"}
# Between a mark and its date: `done since 2026-10-18`.
BEFORE_DATE = r"since|on|seit|am|in"

# A section whose heading is one of these, or only adds known words to it, is not in force.
NOT_IN_FORCE = word_set(
    "archive archived history historical old previous former past superseded obsolete deprecated completed finished "
    "done example examples sample template future upcoming later backlog wishlist proposed rejected archiv archiviert "
    "historie alt alte fruehere veraltet erledigt erledigte abgeschlossen abgeschlossene beispiel beispiele vorlage "
    "spaeter deferred postponed zurueckgestellt"
)
# Nor is one whose heading starts with one of these, whatever follows.
ARCHIVED = word_set("archive archived previous superseded obsolete archiv archiviert fruehere veraltet")
# These may also name a folder.
ARCHIVES = word_set("archive archiv")
