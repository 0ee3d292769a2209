"""Whether a file beside a folder is a dispatcher, factory or registry over that folder."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from activemd.checks.code.paths import SCRIPT_SUFFIXES, is_test, name_of, stem_of, suffix_of
from activemd.checks.code.sources import UnreadableSource, read_source
from activemd.policy.tree import Tree
from activemd.policy.words import content as vocabulary

_ALL = "*"
_CONTEXT = 2_000
_MOST_USES = 20
_LEAST_PARTS = 4
_LEAST_SHARE = 2 / 3
_PYTHON_IMPORT = r"(?m)^[ \t]*(?:from +([\w.]+) +)?import +(\([^()]*\)|.*)"
# A statement that binds or exports names, up to the quote before its module.
_SCRIPT_IMPORT = (
    r"\b(?:import|export|const|let|var)\b([\w$\s,{}*:]{1,2000}?)(?:\bfrom|= *(?:await import|require))[\s(]*"
)
# What may stand between the start of a branch and the member that it picks.
_LEAD = r"(?:(?:return|await|new|yield|lambda[^:]*:|=>|(?:const |let )?[\w.]+ =)\s+|[(<]\s*)*$"
_IN_A_BRANCH = rf"(?:\b(?:if|elif|else|case|default)\b.*[:{{}})>]|\belse|\s[?:]|&&|\] =)\s*{_LEAD}"
_BEFORE_A_CONDITION = r"[\w.]*(?:\(.*\))?\s+if\b.*\s+else\b|[^<>]*\sv-(?:if|else|show)\b"


def is_dispatcher(tree: Tree, path: str, folder: str) -> bool:
    """Whether it loads the folder, is made of most of its members, or picks, lists or registers several of them.

    Any file may use them. That is enough only if the file's name says that it chooses, or is a member's own.
    """
    if suffix_of(path) not in ("py", "vue", "svelte", *SCRIPT_SUFFIXES):
        return False
    try:
        text = read_source(tree, path)
    except UnreadableSource:
        return False
    is_python = suffix_of(path) == "py"
    text = re.sub(r"#.*" if is_python else r"(?m)^[ \t]*(?://|/?\*).*", "", text)
    members: dict[str, list[str]] = {}
    for member, names in (_python_imports if is_python else _script_imports)(text, re.escape(name_of(folder))):
        members.setdefault(member, []).extend(names)
    if members.keys() & {_ALL, stem_of(path)} or (members and re.match(vocabulary.DISPATCHER_NAME, name_of(path))):
        return True
    siblings = sum(suffix_of(name) == suffix_of(path) and not is_test(name) for name in tree.names(folder))
    if len(members) >= max(_LEAST_PARTS, siblings * _LEAST_SHARE):
        return True
    code = re.sub(_PYTHON_IMPORT if is_python else rf"{_SCRIPT_IMPORT}[\"'`].*?[\"'`]\)?;?", "", text)
    return sum(_is_offered(names, code) for names in members.values()) > 1


def _is_offered(names: list[str], code: str) -> bool:
    """Whether the code picks or lists one of the names, or leaves them unused, as a file that only gathers does."""
    tags = (re.sub(r"(?<=[a-z])(?=[A-Z])", "-", name).lower() for name in names)
    spellings = "|".join([*map(re.escape, names), *(f"(?<=<){re.escape(tag)}" for tag in tags)])
    uses = list(islice(re.finditer(rf"(?<![\w$./])(?:{spellings})(?![\w$])", code), _MOST_USES)) if names else []
    sides = ((code[max(use.start() - _CONTEXT, 0) : use.start()], code[use.start() :][:_CONTEXT]) for use in uses)
    return not uses or any(_is_chosen(*each) or _is_listed(*each) for each in sides)


def _is_chosen(before: str, use: str) -> bool:
    """Whether it is what one branch gives, or what a function returns after a branch that returned."""
    near = before[-200:]
    follows_a_branch = re.search(rf"\breturn\s+{_LEAD}", near) and re.search(
        r"\b(?:if|case)\b", re.split(r"\b(?:def|function) ", before)[-1]
    )
    return bool(follows_a_branch or re.search(_IN_A_BRANCH, near) or re.match(_BEFORE_A_CONDITION, use))


def _is_listed(before: str, use: str) -> bool:
    """Whether it is an entry of a table or list, or is handed to a call that registers it."""
    is_entry = re.match(r"(?:[\w$]+\.)*(?:[A-Z][\w$]*\([^()]*\)|[\w$]+(?:\(\))?)\s*[,\]})]", use)
    is_deferred = re.search(r"(?:=>|\blambda[^:]*:)\s*(?:new |<)?$", before[-200:])
    if not (is_deferred or (is_entry and re.search(r"[\[{(,:]\s*(?:new )?$", before[-200:]))):
        return False
    depth = 0
    for bracket in reversed(list(re.finditer(r"[\[\]{}()]", before))):
        depth += 1 if bracket[0] in ")]}" else -1
        if depth < 0:
            owner = before[: bracket.start()][-80:]
            return not re.search(r"\w$", owner) or bool(re.search(vocabulary.REGISTERING_CALL, owner))
    return False


def _python_imports(text: str, folder: str) -> Iterator[tuple[str, list[str]]]:
    """The members that the text imports from a package of that name, each with the names that stand for it."""
    package = rf"(?:[\w.]*\.)?{folder}"
    yield from ((member, []) for member in re.findall(rf"[\"']{package}\.(\w+)", text))
    for source, names in re.findall(_PYTHON_IMPORT, text):
        for name, bound in _bindings(names):
            if found := re.match(rf"{package}\.([\w*]+)", f"{source}.{name}"):
                yield found[1], [bound]
            elif re.fullmatch(package, name):
                yield from _attributes(bound, text)
    if re.search(r"\b(?:import_module|iter_modules|walk_packages)\(", text) and re.search(rf"\b{folder}[.\"']", text):
        yield _ALL, []


def _script_imports(text: str, folder: str) -> Iterator[tuple[str, list[str]]]:
    """The members that the text imports from a folder of that name, each with the names that stand for it."""
    loader = rf"(?:{_SCRIPT_IMPORT}|(?:\bimport|\brequire|\.glob|\.context)[\s(]*)"
    for names, file in re.findall(rf"{loader}[\"'`][^\"'`\s]*/{folder}(?:/([^\"'`\n]*))?[\"'`]", text):
        member, bindings = stem_of(file), _bindings(names.replace("type ", ""))
        if member not in ("", "index"):
            yield _ALL if re.search(r"[*$]", member) else member, [bound for _, bound in bindings]
        elif "{" in names:
            yield from ((name, [bound]) for name, bound in bindings)
        else:
            yield from _attributes(bindings[0][1], text) if bindings else [(_ALL, [])]


def _attributes(package: str, text: str) -> list[tuple[str, list[str]]]:
    """The members that the text takes from a package that it imports whole. If it names none, it takes all."""
    members = dict.fromkeys(re.findall(rf"(?<![\w/]){re.escape(package)}\.([a-zA-Z]\w*)", text))
    return [(member, [f"{package}.{member}"]) for member in members] or [(_ALL, [])]


def _bindings(names: str) -> list[tuple[str, str]]:
    """Each name in a list such as `(a, b as c)`, with the name that it gets."""
    items = (re.findall(r"[\w$.*]+", item) for item in names.split(","))
    return [(words[0], words[-1]) for words in items if words]
