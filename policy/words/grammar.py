"""Small words that join, negate, limit and place the others."""

from activemd.policy.words import word_set

NEGATIONS = word_set(
    "not no never dont cannot mustnt cant shouldnt nothing nobody none nor nicht nie niemals kein keine nichts niemand"
)
ONLY = word_set("only just solely exclusively nur ausschliesslich")
OTHERS = word_set("other others else rest remaining andere anderen sonst sonstige uebrigen")
OUTSIDE = word_set("outside out beyond ausserhalb")
EXCEPTS = word_set(
    "except excluding excl exclude excludes excepting exception exceptions minus ausser ausgenommen ausnahme "
    "ausnahmen exkl exklusive ohne"
)
EVERYTHING = word_set("all any every everything anything each alle allen alles jede jeder")
NOTHING = word_set("none nothing no na nil null empty keine keiner keins kein nichts leer")
NOT_APPLICABLE = "n/a"
PLACES = word_set("in under inside within below beneath at unter innerhalb im")
# These also reach into sub-folders.
DEEP_PLACES = word_set("under below beneath unter")
TOWARDS = word_set("to into as nach zu in")
TO = word_set("to zu")
JOINERS = word_set("and or plus also und oder sowie zusaetzlich")
AND = word_set("and und")
AND_OR = r"and|und|or|oder"
NOR = word_set("nor noch")
ARTICLES = word_set("the any der die das den")
# These start a qualifier, as in `Allowed files for the reviewer`.
CONNECTIVES = word_set("and for in during to of per by und fuer im waehrend pro je")
EACH = word_set("per by each pro je")
ABOUT = word_set("for of fuer von")
COPULAS = word_set("is are be stay stays remain remains ist sind bleibt bleiben werden wird")
VERB_ENDINGS = ("s", "ed")
# These may stand in a label without changing what it means.
FILLERS = word_set(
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
IDIOMS = {phrase: word for word, phrases in _IDIOMS.items() for phrase in phrases.split(", ")}
