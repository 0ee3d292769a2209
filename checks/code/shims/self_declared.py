"""What a module says about itself: that it is a shim, or an old path."""

from __future__ import annotations

import re

from activemd.policy.words import shims as vocabulary

_FULL_STOP = r"[.!:;](?:\s|$)|\s[-–—]+\s|[=~-]{3,}| \((?=[^()]*shim\))"
_BREAK = r"[\"']{3}|\*/|-\*-.*-\*-"


def calls_itself_a_shim(header: str) -> bool:
    """Whether a module's opening comment or docstring says that the module is there for compatibility."""
    lowered = header[:3000].lower()
    if not any(word in lowered for word in vocabulary.SHIM_CLUES):
        return False
    sentences = _sentences(re.sub(vocabulary.ABOUT_THE_NEXT_LINE, "", lowered).replace("@deprecated", ""))
    if sentences and any(re.match(pattern, sentences[0]) for pattern in vocabulary.SHIM_FIRST_SENTENCES):
        return True
    about_itself = sentences[:2] + [each for each in sentences[2:] if re.match(vocabulary.ABOUT_ITSELF, each)]
    return any(re.match(pattern, sentence) for sentence in about_itself for pattern in vocabulary.SHIM_SENTENCES)


def first_sentences(header: str) -> str:
    """The sentences that are about the module as a whole. Further down, a header may call anything deprecated."""
    return ". ".join(_sentences(header[:3000].lower())[:6])


def hints_at_an_old_path(text: str) -> bool:
    """Whether the text speaks of an old path. That is evidence only against a module that just forwards."""
    return bool(re.search(vocabulary.OLD_PATH_HINT, text.lower()))


def warns_of_deprecation(text: str) -> bool:
    """Whether the code issues a deprecation warning."""
    if "\ndef __getattr__" in f"\n{text}" and re.search(r"(?i)warn\w*\(|deprecat", text):
        return True
    return "eprecat" in text and bool(re.search(vocabulary.DEPRECATION_WARNING, text))


def _sentences(header: str) -> list[str]:
    """The header's sentences, without comment signs and the licence."""
    prose = re.sub(r"(?m)^[ \t#*/]*(?:@(?:file(?:overview)?|module|description)?)?", "", re.sub(_BREAK, "\n\n", header))
    paragraphs = [part for part in re.split(r"\n\s*\n", prose) if not re.search(vocabulary.LICENCE_PARAGRAPH, part)]
    parts = [part for each in paragraphs for part in re.split(_FULL_STOP, each)]
    return [
        " ".join(part.split()) for part in parts if part.strip() and not re.search(vocabulary.LICENCE_SENTENCE, part)
    ]
