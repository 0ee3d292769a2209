"""What a JavaScript or TypeScript module imports, defines and exports, as ESM or CommonJS, from its syntax tree."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node

from activemd.checks.code.js_tree import descendants, line_of, parse, parts_of, text_of
from activemd.checks.code.shims.shape import EVERYTHING, Forward

DEFAULT = "default"
_EXPORTS = r"(?:module\.)?exports(?:\.([\w$]+))?"
_TRANSPARENT = ("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression")
_MEMBERS = ("member_expression", "nested_identifier", "nested_type_identifier")
_NAMES = ("identifier", "type_identifier", "shorthand_property_identifier")
_VARIABLES = ("lexical_declaration", "variable_declaration")


class Export(NamedTuple):
    """An exported name, or EVERYTHING. Its value is an import, an expression or a declaration."""

    name: str
    value: Forward | Node
    line: int


class JsModule:
    """One file's top-level statements, sorted by what they do. An import of a whole module has no name."""

    def __init__(self, path: str, text: str) -> None:
        self.root = parse(path, text)
        self.imports: dict[str, Forward] = {}
        self.definitions: dict[str, Node] = {}
        self.exports: list[Export] = []
        self.others: list[Node] = []
        for statement in sorted(parts_of(self.root), key=lambda node: node.type != "import_statement"):
            if not self._read(statement):
                self.others.append(statement)

    def header(self) -> str:
        """The comments before the first statement, less one that documents a definition right below it."""
        comments: list[Node] = []
        for node in self.root.named_children:
            if node.type == "comment":
                comments.append(node)
            elif node.type != "hash_bang_line" and not is_directive(node):
                if comments and _documents(comments[-1], node):
                    comments.pop()
                break
        gaps = (line_of(below) - above.end_point[0] > 2 for above, below in pairwise(comments))
        return "".join(text_of(node) + "\n" * (1 + gap) for node, gap in zip(comments, (*gaps, False), strict=False))

    def prose(self) -> str:
        """The comments and messages."""
        texts = (text_of(node) for node in descendants(self.root) if node.type in ("comment", "string_fragment"))
        return "\n".join(text for text in texts if " " in text or text.startswith(("//", "/*")))

    def defines(self, name: str) -> bool:
        exported = (each.value for each in self.exports if each.name == name)
        return name in self.definitions or any(isinstance(self.meaning(value), Node) for value in exported)

    def all_imports(self) -> Iterator[Forward]:
        """What the module imports or exports from others, inside functions too."""
        yield from self.imports.values()
        yield from (each.value for each in self.exports if isinstance(each.value, Forward))
        for node in descendants(self.root):
            whole = _loaded_by(node) or (node.type == "import_statement" and len(parts_of(node)) == 1 and _source(node))
            if whole:
                yield Forward(whole, "", line_of(node))

    def meaning(self, value: Forward | Node) -> Forward | Node:
        """The import that a value stands for, or else the code behind it."""
        if isinstance(value, Forward):
            return value
        node = unwrapped(value)
        return self.origin(node) or (self.definitions.get(text_of(node), node) if node.type in _NAMES else node)

    def origin(self, value: Node | None) -> Forward | None:
        """The import that an expression or a type only names. A property of an imported object is none."""
        node = value and unwrapped(value)
        if node and node.type in _MEMBERS:
            owner, *_, member = parts_of(node)
            whole = self._import(unwrapped(owner))
            return whole._replace(name=text_of(member)) if whole and not whole.name else None
        return node and self._import(node)

    def _import(self, node: Node) -> Forward | None:
        if module := _loaded_by(node):
            return Forward(module, "", line_of(node))
        return self.imports.get(text_of(node)) if node.type in _NAMES else None

    def _read(self, node: Node) -> bool:
        """Note what a statement binds and exports. False if it does something else."""
        if node.type == "import_statement":
            self.imports.update(_bindings(node))
            return len(parts_of(node)) > 1 or parts_of(node)[:1] != [node.child_by_field_name("source")]
        if node.type == "export_statement":
            self.exports += self._exported_by(node)
            return True
        if node.type == "expression_statement":
            return any(map(self._read_common_js, parts_of(node)))
        return bool(self._declare(node))

    def _exported_by(self, node: Node) -> Iterator[Export]:
        line, module = line_of(node), _source(node)
        is_default = any(child.type in (DEFAULT, "=") for child in node.children)
        parts = [part for part in parts_of(node) if part.type != "decorator"]
        if declaration := node.child_by_field_name("declaration"):
            names = self._declare(declaration) or [("", declaration)]
            yield from (Export(DEFAULT if is_default else name, value, line) for name, value in names)
        elif parts and parts[0].type == "export_clause":
            for name, alias in map(_name_and_alias, parts_of(parts[0])):
                yield Export(text_of(alias), Forward(module, text_of(name), line) if module else name, line)
        elif module:
            namespace = text_of(parts[0]).split()[-1] if parts[0].type == "namespace_export" else ""
            yield Export(namespace or EVERYTHING, Forward(module, "" if namespace else EVERYTHING, line), line)
        else:
            yield from (Export(DEFAULT, value, line) for value in parts[:1])

    def _declare(self, node: Node) -> list[tuple[str, Forward | Node]]:
        """Note the names that a declaration binds, and return each with its value."""
        if node.type in _VARIABLES:
            declared = (each for each in parts_of(node) if not each.is_error)
            pairs = [(parts_of(each)[0], each.child_by_field_name("value") or each) for each in declared]
        elif node.type == "import_alias":
            pairs = [(parts_of(node)[0], parts_of(node)[-1])]
        else:
            name = node.child_by_field_name("name")
            pairs = [(name, node.child_by_field_name("value") or node)] if name else []
        bound = [each for pattern, value in pairs for each in self._bound(pattern, value)]
        for local, value in bound:
            if isinstance(value, Forward):
                self.imports[local] = value
            else:
                self.definitions[local] = value
        return bound

    def _bound(self, pattern: Node, value: Node) -> Iterator[tuple[str, Forward | Node]]:
        origin = self.origin(value)
        if pattern.type != "object_pattern":
            yield text_of(pattern), origin or value
            return
        for parts in (parts_of(each) or [each] for each in parts_of(pattern)):
            key, local = text_of(parts[0]), text_of(parts[-1])
            yield local, origin._replace(name=key) if origin and not origin.name else value

    def _read_common_js(self, node: Node) -> bool:
        """Note `module.exports = ...`, `exports.a = ...` or `Object.assign(exports, ...)`."""
        names, values = [], [node]
        while (last := values[0]).type == "assignment_expression":
            if not (target := re.fullmatch(_EXPORTS, text_of(last.child_by_field_name("left")))):
                return False
            names, values = [target[1]], parts_of(last)[-1:]
        if not names and callee(node) == "Object.assign" and (passed := arguments(node)):
            names, values = [each[1] for each in [re.fullmatch(_EXPORTS, text_of(passed[0]))] if each], passed[1:]
        for name in names:
            for value in values:
                self.exports += [Export(name, value, line_of(node))] if name else self._members(value)
        return bool(names)

    def _members(self, value: Node) -> Iterator[Export]:
        """What `module.exports = value` exports."""
        if value.type != "object":
            origin = self.origin(value)
            yield Export(EVERYTHING if origin and not origin.name else DEFAULT, value, line_of(value))
            return
        for member in parts_of(value):
            parts = parts_of(member) or [member]
            name = EVERYTHING if member.type == "spread_element" else text_of(parts[0]).strip("'\"")
            yield Export(name, member if member.type == "method_definition" else parts[-1], line_of(member))


def unwrapped(node: Node) -> Node:
    """An expression without its brackets, casts, type arguments, `await` and `deprecate(...)`."""
    while True:
        is_deprecation = callee(node).rpartition(".")[2] == "deprecate"
        is_around = node.type in (*_TRANSPARENT, "await_expression", "generic_type", "instantiation_expression")
        inner = arguments(node) if is_deprecation else parts_of(node) if is_around else []
        if not inner:
            return node
        node = inner[0]


def callee(node: Node) -> str:
    """The name of the function that a call calls. Empty for any other node."""
    function = node.child_by_field_name("function") if node.type == "call_expression" else None
    return text_of(function) if function and function.end_byte - function.start_byte < 100 else ""


def arguments(call: Node) -> list[Node]:
    return parts_of(call.child_by_field_name("arguments"))


def is_directive(statement: Node) -> bool:
    return statement.type == "expression_statement" and [part.type for part in parts_of(statement)] == ["string"]


def _documents(comment: Node, statement: Node) -> bool:
    inner = statement.child_by_field_name("declaration") or statement.child_by_field_name("value") or statement
    is_definition = re.search("function|class|interface|enum", inner.type)
    is_attached = is_definition and line_of(statement) - comment.end_point[0] <= 2
    return bool(is_attached) and not re.search(r"(?i)\bshim|this (?:file|module)", text_of(comment))


def _source(statement: Node) -> str:
    return text_of(statement.child_by_field_name("source"))[1:-1]


def _loaded_by(node: Node) -> str:
    """The `a` of `require("a")`, `import("a")` or `import b = require("a")`."""
    if node.type == "import_require_clause":
        return _source(node)
    passed = arguments(node) if callee(node) in ("require", "import") else []
    return text_of(passed[0])[1:-1] if passed and passed[0].type == "string" else ""


def _name_and_alias(specifier: Node) -> tuple[Node, Node]:
    """Both sides of `a as b`. The word `default` is not among a node's named children."""
    name = specifier.child_by_field_name("name") or specifier
    return name, specifier.child_by_field_name("alias") or name


def _bindings(statement: Node) -> Iterator[tuple[str, Forward]]:
    """The local names of an import statement, each with where it comes from."""
    module, line = _source(statement), line_of(statement)
    for node in descendants(statement):
        if node.type == "import_specifier":
            name, alias = _name_and_alias(node)
            yield text_of(alias), Forward(module, text_of(name), line)
        elif node.type in ("import_clause", "namespace_import", "import_require_clause"):
            imported = Forward(module or _source(node), DEFAULT if node.type == "import_clause" else "", line)
            yield from ((text_of(part), imported) for part in parts_of(node) if part.type == "identifier")
