"""What an edit leaves behind: re-exported names, emptied modules, and components that only pass their props on."""

from support import TITLE

HOME = {
    "ACTIVE.md": "## Allowed files\n- `**`\n",
    "app/__init__.py": "",
    "app/known.py": "def half(a):\n    return a / 2\nclass Cart: ...\n",
    "web/known.ts": "export const half = (a: number) => a / 2;\nexport const MOST = 9;\n",
}
PY_HALF, PY_REST = "def half(a):\n    return a / 2\n", "def total(a):\n    return sum(a) + 1\n"
PY_USES = "def total(a):\n    return half(sum(a))\n"
TS_HALF = "export function half(a: number) {\n  return a / 2;\n}\n"
TS_REST = "export function total(a: number[]) {\n  return a.length + 1;\n}\n"
TS_USES = "export function total(a: number[]) {\n  return half(a.length);\n}\n"
TYPE = "export interface Cart {\n  size: number;\n}\n"
TYPE_USED = "export const empty: Cart = { size: 0 };\n"
JS_HALF, JS_REST = "function half(a) {\n  return a / 2;\n}\n", "function total(a) {\n  return a.length + 1;\n}\n"
JS_BOTH = "module.exports = { half, total };\n"
ALL = "__all__ = ['half', 'total']\n"
GUARD = "if __name__ == '__main__':\n    total([])\n"
NEW = {
    "app/client.py": "from serve import half\nfrom tool import total\nA = half(total([]))\n",
    "app/maths.py": PY_HALF + "def halve(a):\n    return a / 2\nLIMIT = 5\n",
    "app/_impl.py": PY_HALF,
    "app/parts/maths.py": PY_HALF,
    "app/tools/__init__.py": "from .maths import half\n",
    "app/tools/maths.py": PY_HALF,
    "web/maths.ts": TS_HALF + TYPE + "export const halve = (a: number) => a / 2;\n",
    "web/sums.js": JS_HALF + "module.exports = { half };\n",
    "web/internal/maths.ts": TS_HALF,
    "web/parts/maths.ts": TS_HALF,
}


def python(top, rest=PY_REST):
    return PY_HALF + rest, f"{top}\n{rest}"


def typescript(top, rest=TS_REST):
    return TS_HALF + rest, f"{top}\n{rest}"


LEFT_BEHIND = {
    "app/plain.py": python("from .maths import half"),
    "app/noqa.py": python("from app.maths import (\n    half,  # noqa: F401\n)"),
    "app/listed.py": python("from .maths import half\n__all__ = ['half', 'total']"),
    "app/explicit.py": python("from .maths import half as half"),
    "app/renamed.py": python("from .maths import halve as half"),
    "app/alias.py": python("from . import maths\nhalf = maths.half"),
    "app/hidden.py": python("from .maths import half as _half\nhalf = _half  # alt"),
    "app/star.py": python("from .maths import *"),
    "app/existing.py": python("from .known import half"),
    "app/barrel.py": python("from .tools import half"),
    "app/wrapper.py": python("from . import maths\ndef half(a):\n    return maths.half(a)"),
    "app/lazy.py": python(
        "def __getattr__(n):\n    if n == 'half':\n        from .maths import half\n        return half"
    ),
    "app/table.py": python("OLD = frozenset({'half'})\ndef __getattr__(n):\n    return getattr(load(OLD, n), n)"),
    "app/thin.py": python("from .maths import half", "import math\ndef total(a):\n    return math.fsum(a)\n"),
    "app/doc.py": ('"""Old.\n"""\n' + PY_HALF + PY_REST, '"""New.\n"""\nfrom .maths import half\n' + PY_REST),
    "web/doc.ts": ("/* Old.\n */\n" + TS_HALF + TS_REST, "/* New.\n */\nexport { half } from './maths';\n" + TS_REST),
    "app/constant.py": ("LIMIT = 5\n" + PY_REST, "from .maths import LIMIT\n" + PY_REST),
    "app/api.py": python("from .maths import half  # Aus Gewohnheit: wurde verschoben."),
    "app/admits.py": python("# Re-exported so that existing\n# imports keep working.\nfrom ._impl import half"),
    "app/kept.py": python("from ._impl import half  # kept for backwards compatibility"),
    "app/used.py": python("from .maths import (\n    half,  # re-exported for old importers\n)", PY_USES),
    "app/used_as.py": python("from .maths import half as half", PY_USES),
    "app/used_listed.py": python(f"from .maths import half\n{ALL}", PY_USES),
    "app/face.py": python("# half has moved to _impl.\nfrom ._impl import half"),
    "app/signup.py": python("from .maths import half", 'def add(a):\n    """Registers a user."""\n    return a + 1\n'),
    "serve.py": python("from app.maths import half", PY_REST + GUARD),
    "exports_it.py": python("from app.maths import half\n__all__ = ['half']", PY_REST + GUARD),
    "web/admits.ts": typescript("// Bleibt für bestehende Importe.\nexport { half } from './internal/maths';"),
    "app/other/__init__.py": python("from ..maths import half"),
    "web/from.ts": typescript("export { half } from './maths';"),
    "web/lines.ts": typescript('export {\n  half, // older\n} from "./maths.js"'),
    "web/renamed.ts": typescript("export { halve as half } from './maths';"),
    "web/star.ts": typescript("export * from './maths';"),
    "web/two_steps.ts": typescript("import { half } from './maths';\nexport { half };"),
    "web/used_too.ts": typescript("import { half } from './maths';\nexport { half };", TS_USES),
    "web/alias.ts": typescript("import * as maths from './maths';\nexport const half = maths.half;"),
    "web/wrapper.ts": typescript("import { half as h } from './maths';\nexport const half = (a: number) => h(a);"),
    "web/workspace.ts": typescript("export { half } from '@shop/shop-sums';"),
    "web/ampersand.tsx": typescript("export { half } from './maths';", "export const A = () => <p>Q & A</p>;\n"),
    "web/paper.ts": typescript("export { half } from './maths';", "interface P {\n  a: 1\n  abstract?: 1\n}\n"),
    "web/mocks.ts": typescript("export { half } from './maths';", "const m = await load<typeof import('a')>();\n"),
    "web/old_type.ts": (
        TYPE + TYPE_USED,
        "// Kept for old imports.\nexport type { Cart } from './maths';\n" + TYPE_USED,
    ),
    "web/type.ts": (TYPE + TS_REST, "export type { Cart } from './maths';\n" + TS_REST),
    "web/types.ts": (TYPE + TS_REST, "export type * from './maths';\n" + TS_REST),
    "web/common.js": (JS_HALF + JS_REST + JS_BOTH, "const { half } = require('./sums');\n" + JS_REST + JS_BOTH),
    "web/spread.js": (JS_HALF + JS_REST + JS_BOTH, JS_REST + "module.exports = { ...require('./sums'), total };\n"),
    "web/member.cjs": (
        "exports.half = (a) => a / 2;\nexports.one = 1;\n",
        "exports.half = require('./sums').half;\nexports.one = 1;\n",
    ),
}
MOVED_CLEANLY = {
    "app/gone.py": python(""),
    "app/uses.py": python("from .maths import half\n__all__ = ['total']", PY_USES),
    "app/interface.py": (ALL + PY_HALF + PY_USES, "from .maths import half\n" + ALL + PY_USES),
    "app/member.py": python("from .maths import half\nNAME = half.__name__"),
    "app/passes.py": python("from .maths import half", "def total(a):\n    return half(a)\n"),
    "app/quoted.py": python("from .maths import half", "def total(a: 'list[half]'):\n    return 1\n"),
    "app/for_types.py": python("import typing\nif typing.TYPE_CHECKING:\n    from .maths import half"),
    "app/library.py": python("from fractions import half"),
    "app/private.py": python("from ._impl import half  # for backwards compatibility"),
    "app/parts/__init__.py": python("from .maths import half  # moved"),
    "app/public.py": python("from .maths import half"),
    "app/jobs.py": python("from .maths import half  # Importing it registers the job."),
    "app/commands.py": python("# Register the command.\nfrom .maths import half"),
    "app/noted.py": python("from .maths import half  # moved to maths", PY_USES),
    "app/beside.py": python("from .maths import half\nfrom .known import Cart  # kept for old importers", PY_USES),
    "tool.py": python("from app.maths import LIMIT, half", PY_REST + GUARD),
    "app/helper.py": python("from .maths import halve\ndef half(a):\n    return halve(a)"),
    "app/fallback.py": python("try:\n    from .maths import half\nexcept ImportError:\n    half = None"),
    "app/heir.py": ("from .known import Cart as C\nclass Cart(C): ...\nA = 1\n", "from .known import Cart\nA = 1\n"),
    "app/conftest.py": python("from .maths import half"),
    "web/uses.ts": typescript("import { half } from './maths';", TS_USES),
    "web/index.ts": typescript("export { half } from './maths';"),
    "web/parts.ts": typescript("export { half } from './parts/maths';"),
    "web/face.ts": typescript("export { half } from './internal/maths';"),
    "web/library.ts": typescript("export { third as half } from 'fractions';"),
    "web/unrelated.ts": typescript("export * from './library';"),
    "web/never_exported.ts": (JS_HALF + TS_REST, "export { half } from './maths';\n" + TS_REST),
    "web/own_type.ts": (TYPE + TYPE_USED, "import type { Cart } from './maths';\nexport type { Cart };\n" + TYPE_USED),
    "web/value.ts": (
        "export const N = 1;\n" + TS_REST,
        "import { MOST } from './known';\nexport const N = MOST;\n" + TS_REST,
    ),
}


def judged(blank, edits, new=NEW, home=HOME):
    project = blank.start(home | {path: before for path, (before, _) in edits.items()})
    verdict = project.check(new | {path: after for path, (_, after) in edits.items()})
    assert "could not read" not in verdict.notices
    return {each["path"]: each["message"] for each in verdict.report["findings"] if each["rule"] == "shim"}


def test_a_broken_declaration_is_a_notice(blank):
    before, after = typescript("export { half } from './maths';\nexport const a = 1 ), b = 2;")
    verdict = blank.start(HOME | {"web/cart.ts": before}).check(NEW | {"web/cart.ts": after})
    assert (verdict.report["errors"], "could not read" in verdict.notices) == ([], True)


def test_a_name_that_moved_out_and_is_still_exported(blank):
    found = judged(blank, LEFT_BEHIND | MOVED_CLEANLY)
    assert sorted(found) == sorted(LEFT_BEHIND)
    assert [path for path, message in found.items() if "still re-exports it" not in message] == []


def test_the_fix_names_who_takes_the_name_and_clears_the_audit(blank):
    users = {
        "app/a.py": "from .cart import half\nhalf(1)\n",
        "app/b.py": "from . import cart\ncart.half(1)\n",
        "app/c.py": "from .cart import total\nfrom .known import half\ntotal(half(1))\n",
        "web/a.ts": "import { half } from './cart';\nhalf(1);\n",
        "web/b.js": "async function f() {\n  (await import('./cart')).half(1);\n}\n",
        "web/c.ts": "// import { half } from './cart';\nimport { total } from './cart';\ntotal([]);\n",
    }
    blank.start(HOME | users | {"app/cart.py": PY_HALF + PY_REST, "web/cart.ts": TS_HALF + TS_REST})
    blank.git("switch", "-qc", "work")
    left = {"app/cart.py": PY_REST + "from .maths import half\n", "web/cart.ts": TS_REST + "export * from './maths';\n"}
    blank.commit(left | {path: NEW[path] for path in ("app/maths.py", "web/maths.ts")}, TITLE)
    blank.commit({"later.txt": "ä\n"})
    assert [(each["line"], each["message"], each["fix"]) for each in blank.judge("audit").report["findings"]] == [
        (
            3,
            "half moved to app.maths, and this module still re-exports it",
            "stop exporting half here, and import it from app.maths in app/a.py, app/b.py",
        ),
        (
            4,
            "half moved to web/maths, and this module still re-exports it",
            "stop exporting half here, and import it from web/maths in web/a.ts, web/b.js",
        ),
    ]
    blank.commit({"app/cart.py": PY_REST})
    assert blank.judge("audit").found == [("shim", "web/cart.ts")]
    blank.commit({"web/cart.ts": TS_REST})
    assert blank.judge("audit").found == []


def test_a_module_that_was_emptied(blank):
    kept = {
        "app/said.py": '"""Removed. This file is kept so that imports do not break."""\n',
        "app/german.py": "# Bleibt leer, damit Importe nicht fehlschlagen.\n__all__ = []\n",
        "app/warns.py": "import warnings\nwarnings.warn('gone', DeprecationWarning)\n",
        "app/imported.py": "pass\n",
        "app/hollow.py": '"""This module is kept so that old imports work."""\ndef half(a):\n    pass\n',
        "web/said.ts": "/* Intentionally left empty to avoid breaking callers. */\nexport {};\n",
        "web/moved.ts": "// Everything now lives in maths.ts.\n",
        "web/common.js": "'use strict';\n// Deprecated.\nmodule.exports = {};\n",
        "web/imported.ts": "export default null;\n",
        "web/kept.ts": "// Removed; kept as an empty module.\nexport {};\n",
    }
    fine = {
        "app/unused.py": "",
        "app/alone/__init__.py": "",
        "app/tools/__init__.py": '"""Kept empty so that imports stay fast."""\n',
        "web/unused.ts": "export {};\n",
        "web/nul.ts": "export const key = 'a\0b';\n",
        "web/effect.ts": "// Stays for its importers.\nimport './known';\n",
    }
    edits = {path: (PY_HALF if path.endswith(".py") else TS_HALF, text) for path, text in (kept | fine).items()}
    users = {
        "app/tools/a.py": "import app.imported, app.alone\nA = 1\n",
        "web/a.ts": "import './imported';\nimport './nul';\n",
    }
    assert sorted(judged(blank, edits, {}, HOME | users)) == sorted(kept)


def test_a_component_that_was_cut_down_to_passing_its_props_on(blank):
    old = "export function Dialog(props: Props) {\n  const text = props.title.trim();\n  return <h1>{text}</h1>;\n}\n"
    function = "export function Dialog({}) {{\n  return {};\n}}\n".format
    passes = {
        "spread": function("props: Props", "<Panel {...props} />"),
        "typed": "interface Props {\n  close: () => void;\n}\n" + function("p: Props", "(\n<Panel {...p}></Panel>\n)"),
        "named": function("{ title, children }: Props", "<Panel heading={title}>\n{children}\n</Panel>"),
        "members": function("props: Props", "<Panel title={props.title} />"),
        "rest": function("{ title, ...rest }", "<Panel title={title} {...rest} />"),
        "created": "import React from 'react';\n" + function("props", "React.createElement(Panel, props)"),
        "arrow": "const Dialog: FC<Props> = (props) => <Panel {...props} />;\nexport { Dialog };\n",
        "ref": "export const Dialog = forwardRef((props, ref) => <Panel ref={ref} {...props} />);\n"
        "Dialog.displayName = 'Dialog';\n",
        "class": "export class Dialog extends Component {\n  render() { return <Panel {...this.props} />; }\n}\n",
        "beside": function("props: Props", "<Panel {...props} />") + "export const WIDTH = 3;\n",
    }
    adds = {
        "fixed": function("props: Props", '<Panel modal {...props} kind="alert" />'),
        "default": function("{ title = 'Hi' }", "<Panel title={title} />"),
        "computed": function("props: Props", "<Panel title={props.title.trim()} />"),
        "framed": function("props: Props", "<Box><Panel {...props} /></Box>"),
        "page": function("", "<Panel />"),
        "library": "import { Modal } from 'kit';\n" + function("props: Props", "<Modal {...props} />"),
    }
    top = "import { Panel } from './Panel';\n"
    edits = {f"web/{name}.tsx": (old, top + text) for name, text in (passes | adds).items()}
    edits["web/earlier.tsx"] = (top + old, top + passes["spread"])
    new = {"web/Panel.tsx": old.replace("Dialog", "Panel"), "web/Fresh.tsx": top + passes["spread"]}
    assert sorted(judged(blank, edits, new)) == sorted(f"web/{name}.tsx" for name in (*passes, "earlier"))


HAVE_MOVED = (
    "These helpers have moved.",
    "Everything that used to be here is in the modules below.",
    "This module used to hold the sums.",
    "The code was split into smaller\nmodules.",
    "Split into one module for each topic.",
    "The sums now live in their own modules.",
    "They live in `parts` now.",
    "Names formerly defined in this file.",
    "Do not add code, it has been relocated.",
    "Keeps the old import path alive.",
    "Gathered so that existing imports keep working.",
    "Die Funktionen wurden nach parts verschoben.",
    "Diese Namen liegen jetzt in eigenen Modulen.",
    "Was früher hier stand.",
)
HAVE_NOT = (
    "The public names, kept stable for compatibility.",
    "Import from here, even if the code is moved.",
    "The parts may be moved at any time.",
    "This module is used to gather the sums.",
    "The sums are split into parts.",
    "Renamed to avoid a clash.",
    "We promise backward compatibility for these names.",
    "Compatibility layer for type checkers.",
)


def test_saying_that_names_have_moved_wins_over_gathering_and_privacy(blank):
    parts = {f"app/_{name}.py": f"{name} = 1\n" for name in "abcd"}
    parts |= {f"web/internal/{name}.ts": f"export const {name} = 1;\n" for name in "abcd"}
    files = {}
    for number, words in enumerate(HAVE_MOVED + HAVE_NOT):
        files[f"app/m{number}.py"] = f'"""{words}"""\n' + "".join(f"from ._{n} import {n}\n" for n in "abcd")
        comment = words.replace("\n", "\n// ")
        files[f"web/m{number}.ts"] = f"// {comment}\n" + "".join(f"export * from './internal/{n}';\n" for n in "abcd")
    expected = list(files)[: 2 * len(HAVE_MOVED)]
    assert sorted(judged(blank, {}, files, HOME | parts)) == sorted(expected)
    assert sorted(judged_again(blank, files)) == sorted(expected)


def judged_again(project, files):
    """The same modules, as cut down from some with code."""
    project.commit({path: PY_HALF if path.endswith(".py") else TS_HALF for path in files})
    return [path for _, path in project.check(files).found]
