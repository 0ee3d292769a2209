"""What a module says about itself: that it is a shim, or an old path."""

from __future__ import annotations

import re

from activemd.policy.words import shims as vocabulary

_MOST_PROSE = 6_000
_FULL_STOP = r"[.!:;](?:\s|$)|\s[-–—]+\s|[=~-]{3,}| \((?=[^()]*shim\))"
_BREAK = r"[\"']{3}|\*/|-\*-.*-\*-"


def has_clue(text: str) -> bool:
    """A cheap test: False if the start of the text surely does not call anything a shim."""
    lowered = text[:3000].lower()
    if any(word in lowered for word in vocabulary.SHIM_CLUES):
        return True
    return any(word in lowered for word in vocabulary.KEPT_CLUES) and bool(
        re.search(vocabulary.KEPT_FOR_IMPORTS, _plain(lowered))
    )


def calls_itself_a_shim(header: str) -> bool:
    """Whether a module's opening comment or docstring says that the module is there for compatibility."""
    if not has_clue(header):
        return False
    lowered = re.sub(vocabulary.SHIM_AS_SUBJECT, "about: ", header[:3000].lower())
    sentences = _sentences(re.sub(vocabulary.ABOUT_THE_NEXT_LINE, "", lowered).replace("@deprecated", ""))
    if sentences and any(re.match(pattern, sentences[0]) for pattern in vocabulary.SHIM_FIRST_SENTENCES):
        return True
    about_itself = sentences[:2] + [each for each in sentences[2:] if re.match(vocabulary.ABOUT_ITSELF, each)]
    return any(re.match(pattern, sentence) for sentence in about_itself for pattern in vocabulary.SHIM_SENTENCES)


def calls_itself_outdated(header: str) -> bool:
    """Whether the header calls the module deprecated, or a shim for older code and not for a platform or a tool."""
    opening = first_sentences(header)
    if any(re.match(vocabulary.OUTDATED_MODULE, sentence) for sentence in opening.split(". ")):
        return True
    return calls_itself_a_shim(header) and bool(re.search(vocabulary.OUTDATED_SHIM, opening))


def says_names_have_moved(prose: str) -> bool:
    """Whether comments state as a fact that names have moved elsewhere, or used to be here."""
    return _states(vocabulary.NAMES_HAVE_MOVED, prose)


def says_it_serves_old_importers(prose: str) -> bool:
    return _states(vocabulary.FOR_OLD_IMPORTERS, prose)


def says_importing_registers(prose: str) -> bool:
    claims = (each for each in _folded_sentences(prose) if not re.search(vocabulary.REGISTERS_NOTHING, each))
    return any(re.search(pattern, each) for each in claims for pattern in vocabulary.IMPORT_REGISTERS)


def mentions_registration(prose: str) -> bool:
    return bool(re.search(vocabulary.REGISTRATION, prose)) and not re.search(
        vocabulary.REGISTERS_NOTHING, prose.lower()
    )


def says_it_is_kept(prose: str) -> bool:
    return bool(re.search(vocabulary.KEPT_EMPTY, _plain(prose[:_MOST_PROSE].lower())))


def first_sentences(header: str) -> str:
    """The sentences that are about the module as a whole. Further down, a header may call anything deprecated."""
    return ". ".join(_sentences(header[:3000].lower())[:6])


def hints_at_an_old_path(text: str) -> bool:
    """Whether the text speaks of an old path. That is evidence only against a module that just forwards."""
    return bool(text and re.search(vocabulary.OLD_PATH_HINT, text.lower()))


def warns_of_deprecation(text: str) -> bool:
    """Whether the code issues a deprecation warning."""
    if "\ndef __getattr__" in f"\n{text}" and re.search(r"(?i)warn\w*\(|deprecat", text):
        return True
    return "eprecat" in text and bool(re.search(vocabulary.DEPRECATION_WARNING, text))


def _states(patterns: tuple[str, ...], prose: str) -> bool:
    return any(
        not re.search(vocabulary.NOT_A_FACT, clause[: found.start()])
        for clause in _clauses(prose)
        for pattern in patterns
        if (found := re.search(pattern, clause))
    )


def _plain(prose: str) -> str:
    """Comments as one line, without their signs."""
    return " ".join(re.sub(r"(?m)^[ \t#*/]+", "", prose).split())


def _clauses(prose: str) -> list[str]:
    return [clause.strip("\"'") for sentence in _folded_sentences(prose) for clause in re.split(r", | \(", sentence)]


def _folded_sentences(prose: str) -> list[str]:
    return _sentences(prose[:_MOST_PROSE].lower().replace("`", ""))


def _sentences(header: str) -> list[str]:
    """The header's sentences, without comment signs and the licence."""
    if not header.strip():
        return []
    prose = re.sub(r"(?m)^[ \t#*/]*(?:@(?:file(?:overview)?|module|description)?)?", "", re.sub(_BREAK, "\n\n", header))
    paragraphs = [part for part in re.split(r"\n\s*\n", prose) if not re.search(vocabulary.LICENCE_PARAGRAPH, part)]
    parts = [part for each in paragraphs for part in re.split(_FULL_STOP, each)]
    return [
        " ".join(part.split()) for part in parts if part.strip() and not re.search(vocabulary.LICENCE_SENTENCE, part)
    ]
