"""The text of an entry as paths, words and punctuation."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from activemd.policy.reader.text.marks import has_symbol
from activemd.policy.reader.text.plain import CODE, STRUCK, idioms_in, words_of, words_without_numbers
from activemd.policy.words.entries import (
    ABBREVIATIONS,
    BARE_FILES,
    COMMANDS,
    NOT_PATHS,
    NUMBERED_PART,
    PLACEHOLDER_PATH,
    SAYS_FORBIDDEN,
    SAYS_MAYBE,
    STARTS_QUALIFIER,
    USUAL_FOLDERS,
)
from activemd.policy.words.grammar import IDIOMS
from activemd.policy.words.lists import FILES, LIST_WORDS

# One piece of an entry: code, a link, quoted text, a remark in brackets, a line number, bare text or a sign.
_PIECE = re.compile(
    rf"(?P<code>!?(?:{CODE.pattern}))(?:\*(?!\*)|\[\^\w{{1,20}}\])?"
    r"|\[(?P<text>(?:[^\[\]\n]|\[[^\[\]\n]{0,80}\]){0,300})\]"
    r"\((?P<target><[^<>\n]{1,500}>|[^()\s]{1,500})(?: \"[^\"]*\")?\)"
    r"|(?P<quoted>\"[^\"\n]{1,300}\"|„[^“\n]{1,300}“|“[^”\n]{1,300}”)"
    r"|(?P<aside>\[[^\[\]\n]{1,80}\](?![\w/.\]])|<[^<>\n]{1,80}>(?![\w/.]))"
    rf"|(?P<part>{NUMBERED_PART})"
    r"|(?P<bare>(?:\{[^{}\n]{0,300}\}|(?<=/)\([\w.@-]{1,80}\)|[^\s,;()`—–→，、；（）])+)"
    r"|(?P<sign>[,;()—–→\n，、；（）])"
)
_SIGNS = {",": "comma", "，": "comma", "、": "comma", "→": "comma", "->": "comma", "=>": "comma", "+": "comma"}
_SIGNS |= {"&": "comma", "/": "comma", "·": "comma", "|": "comma", ";": "stop", "；": "stop", "\n": "break"}
_SIGNS |= {"(": "open", "（": "open", ")": "close", "）": "close"}
_SIGNS |= dict.fromkeys(("—", "–", "−", "-", "--", "#", "//", ":", "<-", "←"), "dash")
_EXTENSION = re.compile(r"\.[A-Za-z][A-Za-z0-9_-]{0,14}$|\.\{[^{}]*\}$")
_PLACEHOLDER = re.compile(
    r"[<>|\"=]|\$[{(A-Z]|(?<!\[)\.\.\.(?!\w)|…|^\[[^\]/]*\]$|^\{[^,/]*\}$|://|\(\)|^[-@]\w+$|"
    rf"^$|^v?[\d./-]*\d$|^!?[./]*(?:\*\*+/+)+$|{PLACEHOLDER_PATH}"
)
# What may follow a path, as in `a.py:12`, `a.md#usage` and `a.py::test_x`.
_LOCATION = r"(?::L?\d+(?:[-–:,]L?\d+){0,20}|#[\w-]+|::[\w:.]+(?:\(\))?|(?<=\.\w\w):[A-Za-z_]\w*(?:\(\))?)$"
_WORDS_AFTER_A_PATH = (LIST_WORDS | STARTS_QUALIFIER) - FILES


class Token(NamedTuple):
    """A path, a word or a sign. A path is `sure` if it can be nothing else: `lib` and `src/lib` could be words."""

    kind: str
    """path, word, or a sign: comma, dash, stop, break, open, close."""
    text: str = ""
    sure: bool = False


def path_tokens(text: str, folder: str, *, literal: bool = False) -> list[Token]:
    """Split an entry. `folder` holds the document, for links. In `literal` text, a lone word can be a path."""
    text = _without_markup(text)
    head = re.split(r"\s(?:[#(—–]|-\s)|[,;\n]", text, maxsplit=1)[0].strip()
    whole = _whole_head(head, literal=literal)
    found = [whole, *_tokens(text[text.index(head) + len(head) :], folder)] if whole else list(_tokens(text, folder))
    if _is_comma_list(found):
        # In `src, tests, docs`, the words are folders.
        return [token._replace(kind="path") if token.text in USUAL_FOLDERS else token for token in found]
    if not whole and _starts_with_label(found):
        return [*_words(found[0].text), *found[1:]]
    return found


def _without_markup(text: str) -> str:
    """The text without struck-out parts, HTML, images and the brackets of a JSON list, and with idioms replaced."""
    text = re.sub(r"</?code>", "`", STRUCK.sub(" ", text))
    text = text[1:-1] if text.startswith(('["', "['")) and text.endswith("]") else text
    for phrase in idioms_in(text.casefold()):
        text = re.sub(rf"(?i)(?<![^\s(]){phrase}(?![^\s).,:])", IDIOMS[phrase], text)
    if "<" in text or "![" in text:
        text = re.sub(r"</?(?:b|i|em|strong|ul|ol|li|p)>|!\[[^\[\]]*\]\([^()]*\)", " ", text)
    return text


def _is_comma_list(found: list[Token]) -> bool:
    return len(found) > 2 and all(token.kind == "comma" for token in found[1::2])


def _starts_with_label(found: list[Token]) -> bool:
    """Whether the first token only labels a path, as in `touches`: `a.py`."""
    return len(found) > 2 and not found[0].sure and found[1].text == ":" and found[2].sure


def _whole_head(head: str, *, literal: bool) -> Token | None:
    """The text before any comment, where it is one path that would otherwise be taken for words."""
    if re.search("[`{]", head):
        return None
    if " " in head:
        return _path_with_spaces(head)
    return _as_path(head) if literal or head in USUAL_FOLDERS else None


def _tokens(text: str, folder: str) -> Iterator[Token]:
    for found in _PIECE.finditer(text):
        if found["code"]:
            yield from _code_tokens(found["code"])
        elif found["target"]:
            yield _linked_path(found["text"], found["target"].strip("<>"), folder) or Token("word", "link")
        elif found["quoted"]:
            yield _sure_path(found["quoted"][1:-1]) or Token("word", "quote")
        elif found["aside"]:
            yield from (Token("open"), *_words(found["aside"]), Token("close"))
        elif _is_word_pair(found[0], text[found.end() : found.end() + 40]):
            yield from _words(found[0])
        elif not found["part"]:
            yield from _bare_tokens(found[0])


def _code_tokens(code: str) -> Iterator[Token]:
    inner = "!" * code.startswith("!") + " ".join(code.lstrip("!").strip("`").split("\n")).strip()
    for path in map(_as_path, _split_code(inner)):
        yield path._replace(sure=path.sure or "/" in path.text) if path else Token("word", "`")


def _split_code(code: str) -> list[str]:
    """The paths in one pair of backticks. Alternatives as in `logo-<light|dark>.svg` become braces."""
    if "|" in code and "/" in code:
        code = re.sub(r"<(\w+(?:\|\w+){1,20})>", lambda found: "{" + found[1].replace("|", ",") + "}", code)
    if "{" in code:
        return [code]
    pieces = re.split(r"[,\s]+", code)
    if all(_EXTENSION.search(piece) or piece.endswith(("/", "*")) for piece in pieces) and not code.startswith("./"):
        return pieces
    return re.split(r",\s+", code)


def _is_word_pair(piece: str, rest: str) -> bool:
    """Whether the piece is two words with a slash before a noun, as in "input/output code"."""
    first, _, second = piece.partition("/")
    if not (first.isalpha() and second.isalpha()) or first in USUAL_FOLDERS:
        return False
    following = re.match(r" ([^\W\d]+)\b(?![/.]\w)", rest)
    return bool(following and "".join(words_of(following[1])) not in _WORDS_AFTER_A_PATH)


def _words(text: str) -> list[Token]:
    return [Token("word", word) for word in words_without_numbers(text)]


def _bare_tokens(piece: str) -> list[Token]:
    """The tokens of text between spaces that has no quotes or backticks."""
    if piece in _SIGNS:
        return [Token(_SIGNS[piece], piece)]
    if piece == "?":
        return [Token("open"), Token("word", SAYS_MAYBE), Token("close")]
    if piece.startswith("#"):
        return [Token("dash", "#"), *_words(piece)]
    text = _unemphasised(piece)
    sign = text[-1] if text[-1:] in (".", ":", "!", "。", "：") and not text.endswith("..") else ""
    text = _unemphasised(text.removesuffix(sign)).strip("'")
    if sign and text.casefold() not in NOT_PATHS | ABBREVIATIONS:
        return [*_path_or_words(text), Token("dash" if sign in ":：" else "stop", sign)]
    return _path_or_words(text)


def _path_or_words(text: str) -> list[Token]:
    path = _as_path(_unescaped(text)) if re.search(r"\w", text) else None
    if path and (path.sure or re.search(r"[/\\]", path.text)):
        return [path]
    return [Token("word", SAYS_FORBIDDEN)] if has_symbol(text, "no") else _words(text)


def _unemphasised(text: str) -> str:
    """Take off emphasis, but not the stars of `**/tests/**` or the underscores of `__init__.py`."""
    found = re.fullmatch(r"(\*\*|\*|__|_)([^*/_].*?)\1([.:]?)", text[:1200])
    if found and (found[1] == "**" or re.search("/|:$", found[2]) or _EXTENSION.search(found[2])):
        return text if found[1] == "*" and found[2].startswith(".") and "/" not in found[2] else found[2] + found[3]
    return re.sub(r"^\*\*(?=\w+:?$)|(?<=:)\*\*?$|(?<=[^\W_])\*\*(?=:?$)", "", text)


def _unescaped(text: str) -> str:
    r"""Undo a formatter's `\*` and `\_`, unless the backslashes are those of a Windows path."""
    windows = "/" not in text and re.search(r"\\[^*_\[\]]|\\$|[^\W_]\\\*(?!\\\*$)[.*]", text)
    return text if windows else re.sub(r"\\([*_\[\]])", r"\1", text)


def _as_path(text: str) -> Token | None:
    """The text as one path, without a line number or an anchor, if it can be one."""
    text = re.sub(_LOCATION, "", text[:5000]) if ":" in text or "#" in text else text[:5000]
    if _is_no_path(text):
        return None
    sure = bool(_EXTENSION.search(text) or re.search(r"[/\\]$|\*|^\.{1,2}/", text)) or text.casefold() in BARE_FILES
    if " " in re.sub(r"\{[^{}]*\}", "", text) and _is_command_or_prose(text, sure=sure):
        return None
    return Token("path", text, sure)


def _sure_path(text: str) -> Token | None:
    path = _as_path(text)
    return path if path and path.sure else None


def _is_no_path(text: str) -> bool:
    """Whether the text is a placeholder, a known word, a version, a call or a `name:value`."""
    is_code = re.search(r"\(.*\)$|:(?![\\/])|^~~", text) and not re.search(r"/\([^()]*\)$", text)
    return bool(is_code or _PLACEHOLDER.search(text)) or text.casefold() in NOT_PATHS


def _is_command_or_prose(text: str, *, sure: bool) -> bool:
    first = text.split()[0]
    is_command = first in COMMANDS or re.search(r"\s(?:-\w|--|&&|\*|\./)", text) or _EXTENSION.search(first)
    return bool(is_command) or not (sure or "/" in first)


def _path_with_spaces(text: str) -> Token | None:
    """A path such as `docs/User Guide.md` that is written without backticks."""
    first, *rest = text.split()
    if not 0 < len(rest) < 4 or not re.search("/.*[^/*]$", first) or _EXTENSION.search(first):
        return None
    return _sure_path(text) if LIST_WORDS.isdisjoint(map(str.casefold, rest)) else None


def _linked_path(text: str, target: str, folder: str) -> Token | None:
    """The path that a link means: its text if that is a path from the root, and else its target."""
    from urllib.parse import unquote

    label = _unescaped(_unemphasised(text).strip("`"))
    if re.match(r"\w+:|#", target):
        return _sure_path(label)
    shown = _as_path(label)
    target = unquote(target.partition("#")[0])
    resolved = posixpath.normpath(posixpath.join(folder, target)).lstrip("/") + "/" * target.endswith("/")
    if shown and "/" in shown.text and not shown.text.startswith(".."):
        is_end_of_target = resolved.rstrip("/").endswith(shown.text.rstrip("/").removeprefix("./"))
        if not (target.startswith(".") and is_end_of_target):
            return shown._replace(sure=True)
    return Token("path", resolved, True)
