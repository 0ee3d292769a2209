"""The words in a checkpoint's values: its date, its branch and its next action."""

from activemd.policy.words import word_set

MONTHS = (
    "january januar jaenner",
    "february februar",
    "march maerz mrz",
    "april",
    "may mai",
    "june juni",
    "july juli",
    "august",
    "september",
    "october oktober",
    "november",
    "december dezember",
)
# By any start of a name that has three letters or more.
MONTH_OF = {name[:end]: n for n, names in enumerate(MONTHS, 1) for name in names.split() for end in range(3, 10)}
# A weekday, with what stands between it and its date.
WEEKDAY = (
    r"\b(?i:(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch|"
    r"mon|tues?|wed|thu|thurs?|fri|sat|sun|mo|di|mi|do|fr|sa|so)\.?,? (?:den |the )?"
)
# Hours east of UTC. Names that several zones share, such as CST and IST, are left out.
ZONES = {"z": 0, "utc": 0, "gmt": 0, "cet": 1, "mez": 1, "cest": 2, "mesz": 2, "eet": 2, "eest": 3, "jst": 9, "kst": 9}
ZONES |= {"est": -5, "edt": -4, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7, "aest": 10, "aedt": 11}
UTC = "utc"
# As in `18th of October 2026 at 14:00`, `um 14.00 Uhr` and `Updated on 2026-10-18`.
DAY_ENDINGS = r"st|nd|rd|th"
BEFORE_MONTH = r"of"
BEFORE_TIME = r"at|um"
AFTER_TIME = r"Uhr"
AFTER_DATE_LABEL = r"on|am|at"

# What a next action says, as regular expressions over folded words.
_PERSON = (
    r"(?:users?|human|person|owner|maintainer|reviewer|review|approval|decision|answer|reply|feedback|input|"
    r"confirmation|sign off|ok|nutzer|benutzer|freigabe|entscheidung|antwort|rueckmeldung)"
)
WAITING = (
    rf"^(?:\w+ ){{0,2}}(?:wait|waiting|waits|await|awaiting|blocked|pending|warte[nt]?) (?:\w+ ){{0,5}}{_PERSON}\b"
    rf"|^(?:ask|needs?) (?:\w+ ){{0,2}}{_PERSON}\b|^auf (?:\w+ ){{0,3}}{_PERSON} (?:\w+ ){{0,3}}warten\b"
    r"|^(?:waiting|wartet)$|^(?:waiting (?:for|on)|awaiting|warte[nt]? auf) (?!(?:the )?(?:ci|build|tests?|deploy))"
)
# `WAITING` is slow to compile, so it is tried only on words that hold one of these.
MAY_WAIT = r"wait|warte|blocked|pending|ask|need"
FINISHED = (
    r"^(?:nothing(?: left| more| else| further| open| remains)?(?: to do)?|none(?: left)?|(?:all |work |task )?(?:is )?"
    r"(?:done|finished|completed?)|no (?:further|next|more|open) (?:actions?|steps?|work)(?: \w+)?|"
    r"nichts(?: mehr)?(?: offen| zu tun)?|keine[rs]?|(?:alles )?(?:fertig|erledigt|abgeschlossen))$"
)
VAGUE = (
    r"\b(?:(?:when|if) there is time|(?:when|if) time (?:permits|allows)|at some point|some ?day|somehow|"
    r"bei gelegenheit|irgendwann|wenn zeit ist|mal schauen)\b|^(?:tbd|todo|wip|weiter|weitermachen|weiter debuggen|"
    r"(?:keep|continue|carry on|resume|finish|fix|debug|investigate)"
    r"(?: (?:on|the|with|it|going|working|work|debugging|testing|fixing|bugs|things|stuff|later|implementation))*)$"
)
# These count only where a checkpoint has no more specific label for the field.
LOOSE_LABELS = {
    "updated": "Timestamp, As of, Stand, Date, Session date, Datum",
    "next_action": "Next, Next session, Resume here",
}
# These count only where it has none of those either. Over the folded words of a whole label.
_DONE = (
    r"activity|active|session|checkpoint|handoff|handover|sync|synced|save|saved|edit|edited|change|changed|touched|"
    r"worked|written|refreshed|revised|reviewed|verified|aktivitaet|sitzung|stand|bearbeitet|geaendert|gepflegt"
)
_STEPS = (
    r"(?:next|naechste[nrs]?|up|do|priority|priorities|recommended|suggested|immediate|concrete|planned|proposed|top|best|safe|exact|actions?|"
    r"steps?|moves?|tasks?|items?|work|todos?|open|pending|remaining|in progress|now|current|and|for|the|to|what|"
    r"sessions?|agent|time|empfohlene[rns]?|konkrete[rns]?|offene|punkte|prioritaeten|schritte?|aufgaben?|aktionen|"
    r"operator|your|fuer|die|sitzung|in arbeit|und|als|\d+)"
)
LAST_RESORT_LABELS = {
    "updated": rf"(?:(?:last|latest|letzte[rs]?|zuletzt) (?:{_DONE})|(?:checkpoint |handoff )?(?:generated|saved|"
    rf"written|captured)|(?:checkpoint|handoff|snapshot) (?:date|time)|gespeichert)"
    rf"(?: (?:{AFTER_DATE_LABEL}|date|time|utc))*",
    "next_action": rf"(?=.*(?:next|naechste))(?:{_STEPS}(?: |$))+"
    r"|(?:resume|continue|pick up|start)(?: from)? (?:here|point)|how to resume",
}
# The patterns are slow to compile, so they are tried only on a label that has one of these.
LAST_RESORT_WORDS = word_set(
    "last latest letzte letzter letztes zuletzt generated saved written captured date time "
    "gespeichert next naechste naechsten naechster naechstes resume here"
)
USUAL_BRANCHES = word_set("main master develop dev trunk")
NO_BRANCH = word_set("head detached unknown tbd any unbekannt")
