"""What a module says about itself: that it is a shim, or an old path."""

from __future__ import annotations

import re

_OLD = r"(?:backwards?|back|b/?w)[- ]?compat\w*|legacy|deprecated"
_THIS = r"(?:this (?:\w+ )?|the [`\w.]+ )(?:sub)?(?:module|file|package|namespace)"
_STAND_IN = r"(?:shims?|alias(?:es)?|re-?exports?|wrappers?|layer|module|stubs?|imports|facade|redirect)"
_KEPT = r"(?:kept|keep|retained|preserved|provided|maintained|left|exists?|remains?|here|only|solely|purely)"
_FOR_COMPATIBILITY = r"(?:for|to (?:keep|maintain|preserve|provide|ensure)) (?:[\w-]+ ){0,2}(?:\w+-)?compat"
# Each is tried at the start of a sentence, so that talk about other modules' shims does not count.
_CONFESSIONS = (
    rf"(?:{_THIS} (?:is|provides|contains) |this is )?(?:an? |the )?(?:(?:{_OLD}|compat\w*|temporary|thin|import|"
    rf"re-?export|deprecation) ){{1,3}}shims?\b(?! (?:detect|test|check|remov))",
    rf"(?:{_THIS} is |this is )?(?:an? )?(?:small |simple )?shims?(?:$| (?:module|for|of|to|that|so)\b)",
    rf"(?:{_THIS} (?:is|provides) |this is )?(?:an? )?(?:thin )?(?:backwards?|back)[- ]?compat\w* {_STAND_IN}\b",
    rf"(?:{_THIS} (?:is )?|this is )?(?:(?:it|only|just|now|mostly) )?"
    rf"{_KEPT} (?:\w+ ){{0,3}}{_FOR_COMPATIBILITY}",
    rf"(?:{_THIS} is |this is )?(?:an? )?(?:{_STAND_IN} )?{_FOR_COMPATIBILITY}\w*(?: \w+)?$",
    rf"(?:{_THIS} is |this is )?(?:an? |\w+ [\d./]+ )?compat(?:ibility)? {_STAND_IN}\b",
    rf"(?:\S+ ){{0,4}}(?:{_STAND_IN}|namespace|class) for backwards?[- ]compat",
    rf"{_THIS} (?:has been |has |was )(?:moved|renamed) to\b",
    r"(?:(?:dieses modul|diese datei) )?(?:(?:ist|bleibt|existiert|dient|nur|noch) )*"
    r"(?:aus kompatibilit\w+gründen|(?:zur|für(?: die)?|der) (?:ab|rück)wärtskompatibilität)",
    r"kompatibilit(?:ä|ae)ts-?(?:shim|schicht|modul)\b",
)
# After another sentence, these only describe one trait of an ordinary module.
_OPENINGS = (
    rf"(?:(?:{_THIS} )?(?:provides?|maintains?|keeps?|preserves?) )?"
    r"backwards?[- ]compat\w*(?:$| (?:for|types|functions|classes|names|helpers)\b|(?<=y) with\b)",
    rf"re-?(?:im|ex)ports? (?:\S+ ){{0,6}}{_FOR_COMPATIBILITY}",
    r"(?:legacy|deprecated|old) import (?:path|location)\b",
    r"moved to \S+[./]\w",
)
_ABOUT_THE_NEXT_LINE = r"(?:#|//) ?(?:for|backwards?) (?!.*(?:shim|module|layer|wrapper|file)).*\n\Z"
_FULL_STOP = r"[.!:;](?:\s|$)|\s[-–—]+\s|[=~-]{3,}| \((?=[^()]*shim\))"
_BREAK = r"[\"']{3}|\*/|-\*-.*-\*-"
# "Legacy invoices" are a module's subject, and say nothing about the module.
_ABOUT_OLD_DATA = rf"legacy (?!{_STAND_IN}|imports?\b|path|name|location|entry|call|code|api\b)\w"
_HINT = (
    rf"\b(?:(?!{_ABOUT_OLD_DATA})(?:{_OLD})|{_FOR_COMPATIBILITY}\w*|compat\w* {_STAND_IN})\b"
    r"|\b(?:shim|backport module|(?:moved|renamed) to)\b"
    r"|\b(?:old|existing) (?:import|path|name|location)|\bnow lives? in\b|\b(?:was|been) (?:split|moved|renamed)\b"
)
_WARNING = r"warn\((?s:.{0,600})Deprecat\w*Warning|warn\w*\([^)]{0,300}eprecat|_deprecation\(|[=.] ?deprecated\("


def calls_itself_a_shim(header: str) -> bool:
    """Whether a module's opening comment or docstring says that the module is there for compatibility."""
    lowered = header[:3000].lower()
    if not any(word in lowered for word in ("compat", "kompatib", "shim", "moved to", "renamed to", " import ")):
        return False
    sentences = _sentences(re.sub(_ABOUT_THE_NEXT_LINE, "", lowered).replace("@deprecated", ""))
    if sentences and any(re.match(pattern, sentences[0]) for pattern in _OPENINGS):
        return True
    about_itself = sentences[:2] + [
        sentence for sentence in sentences[2:] if re.match(f"{_THIS}|this is only|it remains", sentence)
    ]
    return any(re.match(pattern, sentence) for sentence in about_itself for pattern in _CONFESSIONS)


def first_sentences(header: str) -> str:
    """A long docstring may call anything deprecated. Its first sentences are about the module."""
    return ". ".join(_sentences(header[:3000].lower())[:6])


def hints_at_an_old_path(text: str) -> bool:
    """Too weak for a module with code of its own, and enough for one that only forwards."""
    return bool(re.search(_HINT, text.lower()))


def warns_of_deprecation(text: str) -> bool:
    if "\ndef __getattr__" in f"\n{text}" and re.search(r"(?i)warn\w*\(|deprecat", text):
        return True
    return "eprecat" in text and bool(re.search(_WARNING, text))


def _sentences(header: str) -> list[str]:
    """The header's sentences, without comment signs and the licence."""
    prose = re.sub(r"(?m)^[ \t#*/]*(?:@(?:file(?:overview)?|module|description)?)?", "", re.sub(_BREAK, "\n\n", header))
    paragraphs = [part for part in re.split(r"\n\s*\n", prose) if not re.search(r"licensed|warrant", part)]
    parts = [part for each in paragraphs for part in re.split(_FULL_STOP, each)]
    return [" ".join(part.split()) for part in parts if part.strip() and not re.search(r"licen[cs]e|copyright", part)]
