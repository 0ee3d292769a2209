"""The words of rules that a contract states only in prose. They are listed, and never enforced."""

from activemd.policy.words import word_set

# A heading with one of these has such rules below it.
RULE_HEADINGS = word_set(
    "rule rules binding mandatory constraints conventions guardrails guidelines policy policies discipline principles "
    "agreements engineering sessions limits regel regeln verbindlich verbindliche verbindliches vorgaben "
    "richtlinien konventionen leitplanken grundsaetze arbeitsweise arbeitsregeln sitzungsregeln sessionregeln "
    "entwicklungsregeln sitzungen"
)

_NOT = r"(?:no|not|never|dont|without|kein\w*|nicht|nie|niemals|ohne)"
_AT_MOST = (
    r"(?:at most|max|maximum(?: of)?|maximal|(?:no|not|never)(?: \w+){0,2} more than|up to|under|below|fewer than|"
    r"less than|limit(?:ed)?(?: \w+){0,2} to|hoechstens|(?:nicht|nie) mehr als|bis zu|unter)"
)
NUMBERS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10}
NUMBERS |= {"zwei": 2, "drei": 3, "vier": 4, "fuenf": 5, "sechs": 6, "sieben": 7, "acht": 8, "neun": 9, "zehn": 10}
_LIMIT = rf"\b{_AT_MOST} (?P<value>\d+(?: \d{{3}})*|{'|'.join(NUMBERS)})(?! \d)"
_OF_A_CHANGE = r"^(?=.*\b(?:commits?|prs?|diffs?|changes?|changed|sessions?|sitzung\w*|aenderung\w*|geaenderte)\b)"
# A limit on what is read, or on the size of another thing than a change.
_NOT_OF_A_CHANGE = (
    r"^(?!.*\b(?:(?:read(?! only)|reading|open|load|view|inspect|scan|search|look at|lies|lesen|oeffne\w*|lade\w*) "
    r"(?:(?!and |then |und )\w+ ){0,5}(?:files|lines|dateien|zeilen)|(?:files|lines|dateien|zeilen) (?:\w+ ){0,3}"
    r"(?:read|lesen|gelesen|oeffnen|laden)|(?:per|each|pro|je) (?:file|folder|directory|module|package|function|"
    r"datei|ordner|verzeichnis|modul|paket|funktion)|commit (?:messages?|body|bodies|nachricht\w*))\b)"
)
_TRUNK = r"(?P<value>main|master|develop|trunk)"

# The line that would enforce a sentence, with `{}` for its value. The sentence has one of the words, and its folded
# words match the pattern, which is compiled only then.
SETTING_FOR_PROSE = {
    "Max files: {}": (word_set("files dateien"), rf"{_NOT_OF_A_CHANGE}.*?{_LIMIT} (?:\w+ )?(?:files|dateien)\b"),
    "Max lines: {}": (
        word_set("lines loc zeilen"),
        rf"{_NOT_OF_A_CHANGE}{_OF_A_CHANGE}.*?{_LIMIT} (?:\w+ )?(?:lines|loc|zeilen)\b",
    ),
    "Max title length: {}": (
        word_set("characters chars zeichen"),
        rf"^(?=.*(?:title|subject|titel|betreff|commit)).*?{_LIMIT} (?:characters|chars|zeichen)\b",
    ),
    "Protected branches: {}": (
        word_set("main master develop trunk"),
        rf"\b{_NOT} (?=.*\b(?:commit|push|work|arbeit|direkt))(?:\w+ ){{0,3}}"
        rf"(?:to|on|into|auf|nach|in) (?:the )?{_TRUNK}\b",
    ),
    "Agent may push: no": (
        word_set("push pushes pushing pushen pusht gepusht"),
        rf"^(?!.*\b(?:force|main|master|develop|trunk|notifications?)\b).*(?:\b{_NOT} (?:\w+ ){{0,2}}(?:ge)?push"
        rf"|push\w* (?:\w+ )?(?:{_NOT}|forbidden|verboten|only (?:after|with|when|by)|nur (?:nach|mit|durch))\b)",
    ),
    "Protect tests: yes": (
        word_set("test tests assertion assertions"),
        rf"^(?=.*\b{_NOT}\b).*\b(?:skip|disabl|weaken|xfail|(?:ue|ge)berspr|geskip|deaktiv|abschwaech|abgeschwaecht)",
    ),
    "Required trailers: Signed-off-by": (word_set("signed signoff dco"), r"signed off by|\bdco\b|\bsignoff\b.*commit"),
    "Gates before commit: all": (
        word_set("before vor"),
        r"^(?=.*\b(?:tests?|gates?|lint\w*|checks?)\b).*\b(?:before|vor) (?:\w+ ){0,2}commit",
    ),
}
