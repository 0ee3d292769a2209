"""The released functions that read JavaScript and TypeScript from a text alone."""

from importlib import import_module

TEXT = "// Moved.\nimport { a } from './new';\nexport const b = <T>(c: T) => a(c);\n"


def test_they_still_take_a_text():
    syntax, shape = (import_module(f"activemd.checks.code.script_{name}") for name in ("syntax", "shape"))
    assert (syntax.header(TEXT), syntax.imported_modules(TEXT)) == ("// Moved.\n", {"./new"})
    assert syntax.defines(TEXT, "b") and syntax.may_only_forward(TEXT, with_wrappers=True)
    assert shape.shape(TEXT).only_forwards and shape.shape(TEXT).wrappers == ("b",)
