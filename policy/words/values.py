"""The words in the values of settings and gates."""

from activemd.policy.words import word_set
from activemd.policy.words.grammar import EVERYTHING, EXCEPTS

YES = word_set("yes y true on x required ja an pflicht")
NO = word_set("no n false off never none nein aus nie keine")
UNLIMITED = word_set("off none no unlimited never aus keine unbegrenzt")
# Other words for the options of a setting.
CHOICES = {
    "jeder": "anyone",
    "mensch": "human",
    "signiert": "signed",
    "gate": "gates",
    "agenten": "agents",
    "pflicht": "required",
    "erforderlich": "required",
    "gelistet": "listed",
    "with their manifests": "with their manifest",
    "with manifest": "with their manifest",
    "mit ihrem manifest": "with their manifest",
}
# The options of the settings whose labels are as often a heading or a remark. Only the value tells them apart.
OPTIONS = {
    "tasks": ("optional", "agents", "required"),
    "lockfiles": ("listed", "with their manifest"),
    "protect_tests": tuple(sorted(YES | NO)),
}
BEFORE_NUMBER = r"ca\.|max\.?"
# The names of each unit of time, by its length.
SECONDS = {
    1: word_set("s sec secs second seconds sek sekunde sekunden"),
    60: word_set("m min mins minute minutes minuten"),
    3600: word_set("h hr hrs hour hours std stunde stunden"),
    86400: word_set("d day days tag tage tagen"),
    604800: word_set("w week weeks woche wochen"),
}
SECONDS_OF = {name: size for size, names in SECONDS.items() for name in names}
# In `Title`: the word for Conventional Commits, and placeholders that need no angle brackets.
CONVENTIONAL = word_set("conventional")
TITLE_FIELDS = word_set("type scope ticket phase track summary subject description typ bereich beschreibung")
# In `Branches`: "all but main".
ALL_BUT = rf"(?i)^(?:{'|'.join(EVERYTHING)}) (?:but|außer|{'|'.join(EXCEPTS)}) "
# `Override: User OK …` describes the trailer, and chooses no mode.
USER_OK = "user ok"
# Between two commands of one gate.
THEN = r"and then|and|then|und|dann"
