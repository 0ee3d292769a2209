import random

OPEN = "## Allowed files\n- `**`\n"
PY = "def größe(a):\n    return a + 1\n"
TS = "export function size(a) {\n  return a + 1;\n}\n"
HOME = {
    "ACTIVE.md": OPEN,
    "src/app/__init__.py": "",
    "src/app/core.py": PY,
    "src/app/other.py": "B = 2\n",
    "src/app/_impl.py": "C = 3\n",
    "src/app/settings/base.py": "DEBUG = False\n",
    "libs/kit/pyproject.toml": '[project.scripts]\nkit = "kit.cli:main"\n'
    '[project.entry-points.pytest11]\nkit = "kit.for_pytest"\n',
    "libs/kit/kit/__init__.py": "",
    "libs/kit/kit/tools.py": "def main(): ...\n",
    "web/package.json": '{"exports": {"./client": "./dist/client.js"}}\n',
    "web/tsconfig.json": '// Größe\n{"compilerOptions": {"baseUrl": "src", "paths": {"@here/*": ["./*"]}}}\n',
    "web/src/Box.vue": "<template />\n",
    "web/src/core.ts": TS,
    "web/src/other.js": "exports.b = 2;\n",
    "web/src/internal/impl.ts": "export const c = 3;\n",
}
WARN = 'import warnings\nwarnings.warn("use app.core", DeprecationWarning, stacklevel=2)\n'
LAZY = "def __getattr__(name):\n    return getattr(core, name)\n"
FALLBACK = "try:\n    from {} import größe\nexcept ImportError:\n    from {} import größe\nA = größe(1)\n"
SHIMS = {
    "src/app/star.py": "from app.core import *  # noqa\n",
    "src/app/named.py": '"""Größen."""\nfrom .core import größe\n\n__all__ = ["größe"]\n',
    "src/app/alias.py": "from . import core\n\nsize = core.größe\n",
    "src/app/warned.py": WARN + "from .core import größe\nfrom .other import B\n",
    "src/app/lazy.py": "from . import core\n" + LAZY,
    "src/app/looked_up.py": "import kit\nDEPRECATED = {'a': 'b'}\n_import = kit.importer(DEPRECATED)\n"
    "def __getattr__(name):\n    return _import(name)\n",
    "src/app/late.py": "import importlib as i\ndef __getattr__(n):\n  return getattr(i.import_module('app.core'), n)\n",
    "src/app/copied.py": "import app.core as new\nglobals().update(vars(new))\n",
    "src/app/wrapped.py": '"""Deprecated."""\nfrom . import core\n\ndef size(*args):\n    return core.größe(*args)\n',
    "src/app/declared.py": '"""Kept for backwards compatibility."""\n\ndef size(a):\n    return a * 2\n',
    "src/app/far.py": "from kit.tools import main\n",
    "src/app/wide.py": "from .other import B\n".encode("utf-16"),
    "src/oldapp/__init__.py": "from app import *\n",
    "src/app/itself.py": "import sys\nfrom app import core\nsys.modules[__name__] = core\n",
    "src/app/table.py": "import sys as s\nimport app.core\ns.modules.setdefault('old', app.core)\n",
    "src/app/fallback.py": FALLBACK.format("app.core", "app.gone"),
    "src/app/script_or_not.py": FALLBACK.format(".core", "core"),
    "src/app/spaced.py": "import sys\nsys.path.insert (0, '../src')\n",
    "src/app/renamed.py": "from sys import path as p\np.insert(0, '../src')\n",
    "src/app/listed.py": FALLBACK.format("app.core", "app.gone").replace("ImportError", "(\n    ImportError,\n)"),
    "src/app/one_line.py": FALLBACK.format("app.core", "app.gone").replace("Error:\n   ", "Error:"),
    "tests/test_path.py": "import sys\nsys.path.insert(0, '../src')\n",
    "tools/path.py": "import sys\nROOT = __file__[:-9]\ndef main():\n    sys.path.append(ROOT)\n",
    "web/src/star.ts": "export * from './core';\n",
    "web/src/named.ts": "// Größe\nexport {\n  size as length,\n  type Size,\n} from './core.js'\n",
    "web/src/default.ts": "import { size } from '@/core';\nexport default size;\n",
    "web/src/spaced.ts": "import * as core from './core';\nexport const size = core.size;\n",
    "web/src/common.js": "'use strict';\nmodule.exports = require('./other');\n",
    "web/src/picked.cjs": "const { b } = require('./other');\nconsole.warn('old');\nmodule.exports = { b };\n",
    "web/src/declared.js": "/** Compatibility shim for the 1.x API. */\n\nexports.a = () => 1;\n",
    "src/app/units.py": '"""The sizes that the authors of plug-ins may rely on."""\nfrom .core import größe\n',
    "src/app/both.py": "from .core import größe\nfrom .other import B\n",
    "src/app/upward.py": "from app import *\n",
    "src/app/blind.py": "from . import core\n\ndef size(*args, **kwargs):\n    return core.größe(*args, **kwargs)\n",
    "src/app/kept.py": "# Kept for backwards compatibility.\nfrom .other import B\n\nA = B + 1\n",
    "src/app/alt.py": '"""Nur aus Kompatibilitätsgründen vorhanden."""\nA = 1\n',
    "tools/up.py": "import os, sys\ndef main():\n    sys.path.append(os.path.abspath('..'))\n",
    "web/src/both.ts": "export * from './core';\nexport * from './other';\n",
    "web/src/typed.ts": "import { size as s } from './core';\nexport const size: typeof s = s;\n",
    "web/src/guarded.ts": "if (isDev()) { console.warn(`moved`); }\nexport * from './core';\n",
    "web/src/hidden.ts": "import { size as s } from './core';\nexport const size = (a: number): number => s(a);\n",
    "web/src/retired.js": "const util = require('util');\nconst m = require('./other');\n"
    "exports.b = util.deprecate(m.b, 'moved');\n",
    "web/src/layered.ts": "// Backwards compatibility layer\nimport { size } from './core';\nsize(1);\n",
    "src/app/fetched.py": "import importlib\nnew = importlib.import_module('app.core')\nsize = new.größe\n",
    "src/app/looped.py": "from . import core\nfor name in dir(core):\n    globals()[name] = getattr(core, name)\n",
    "src/app/printed.py": "from .core import *\nprint('deprecated')\n",
    "src/app/heir.py": "import warnings\nfrom .other import B\nclass Old(B):\n  def __init__(self, *a):\n"
    "    warnings.warn('use B', DeprecationWarning)\n    super().__init__(*a)\n",
    "src/app/provided.py": '"""Provides backward compatibility for the old sizes."""\nA = 1\n',
    "src/app/aside.py": '"""Sizes (compatibility shim)."""\nA = 1\n',
    "src/app/run_alone.py": FALLBACK.format("app.core", "core"),
    "web/src/aliased.ts": "export * from '@here/core';\n",
    "web/src/based.ts": "export * from 'core';\n",
    "web/src/boxed.ts": "export { default } from './Box.vue';\n",
    "web/src/app/components/Size.tsx": "export * from '../../core';\n",
    "web/src/tagged.ts": "import { size } from './core';\n/** @deprecated */\nexport const old = (a) => size(a);\n",
    "web/src/attached.js": "/** Compatibility shim. */\nexport function a() { return 1; }\n",
    "web/src/old/index.ts": "export * from '../core';\n",
    "web/src/assigned.js": "Object.assign(module.exports, require('./other'));\n",
    "web/src/required.ts": "import core = require('./core');\nexport = core;\n",
    "web/src/generic.ts": "import type { Size as S } from './core';\nexport type Size<T> = S<T>;\n",
    "src/app/assigned.py": "import sys\nplaces = sys.path\nplaces.append('lib')\n",
    "src/app/demo.py": "import sys\nsys.path.append('lib')\nif __name__ == '__main__':\n    print(1)\n",
    "src/app/skills/path.py": "import sys\nsys.path.append('lib')\n",
    "src/app/registered.py": '"""The job moved to core, which registers it."""\nfrom .core import größe\n',
    "src/app/signup.py": '"""User registration."""\nfrom .core import größe\n',
    "src/app/labelled.py": '"""Shim: re-exports the sizes."""\nA = 1\n',
}
ORDINARY = {
    "src/app/parts/__init__.py": "from .a import A\nfrom ..core import größe\n",
    "src/app/parts/a.py": "from app.core import größe\n\nA = größe(1)\n",
    "src/app/public/__init__.py": "from app.core import größe\n",
    "src/app/face.py": "from ._impl import C\n",
    "src/app/models.py": "from .core import größe\nfrom .other import B\n",
    "src/app/loaded.py": "# Importing registers them.\nfrom .core import größe\nfrom .other import B\n",
    "src/app/many.py": "from .core import *\nfrom .other import *\nfrom .errors import *\nfrom .noted import *\n",
    "src/app/compiled.py": "from . import fast_part\n",
    "tools/run.py": "import os, sys\ndef main():\n    sys.path.insert(0, os.getcwd())\n",
    "web/src/src.ts": "export * from './core';\nexport * from './other';\n",
    "web/src/mod.ts": "export * from './core.ts';\n",
    "web/src/layer.ts": "import { size } from './core';\nexport const length = (a) => size(a);\n",
    "web/src/fixed.ts": "import { size as s } from './core';\nexport const size = (a) => s(a, 2);\n",
    "src/app/registry.py": "from . import core\n",
    "src/app/settings/prod.py": "from .base import *\n\nDEBUG = True\n",
    "src/app/settings/ci.py": "from .base import *\n",
    "src/app/__main__.py": "from .core import größe\n",
    "src/app/core.pyi": "from .other import B as B\n",
    "src/app/service.py": "from . import core\n\ndef size(a):\n    return core.größe(a)\n",
    "src/app/errors.py": "from .core import größe\n\nclass Small(größe):\n    pass\n",
    "src/app/outside.py": "from requests import Session\n",
    "src/app/compat.py": "# Compat shim.\ntry:\n  import tomllib\nexcept ImportError:\n  import tomli as tomllib\n",
    "src/app/fast.py": FALLBACK.format("._speedups", ".core"),
    "src/app/optional.py": FALLBACK.format("ujson", "app.core"),
    "src/app/about.py": '"""Finds compatibility shims, and never sys.path.insert(0, x)."""\nA = "\\d"\n',
    "src/app/loader.py": "import sys\ndef load(name, at, made):\n  sys.path.append(at)\n  sys.modules[name] = made\n",
    "libs/kit/kit/cli.py": "from .tools import main\n",
    "tests/conftest.py": "import sys\nsys.path.insert(0, 'src')\nfrom app.core import *\n",
    "tests/test_mock.py": "import sys\nfrom unittest import mock\nsys.modules['gpu'] = mock.Mock()\n",
    "docs/conf.py": "import sys\nsys.path.insert(0, '..')\n",
    "web/src/index.ts": "export * from './core';\n",
    "web/src/all.ts": "export * from './core';\nexport * from './other';\n",
    "web/src/face.ts": "export { c } from './internal/impl';\n",
    "web/src/client.ts": "export * from './core';\n",
    "web/src/types.d.ts": "export * from './core';\n",
    "web/src/other.mjs": "export * from './other.js';\n",
    "web/src/app/shop/page.tsx": "export { default } from '../../core';\n",
    "web/src/used.ts": "import { size } from './core';\nexport const two = size(1);\n",
    "web/src/setup.ts": "import './other';\nexport * from './core';\n",
    "web/src/library.ts": "export { useState } from 'react';\n",
    "src/app/codes.py": "import warnings\nfrom . import core\nOK = 200\n" + LAZY,
    "src/app/noted.py": "# For backwards compatibility.\nfrom .other import B\n\nA = B + 1\n",
    "web/src/member.ts": "import { size } from './core';\nexport const arity = size.length;\n",
    "src/app/client.py": '"""The new client. Maintains backward compatibility with the old one."""\nA = 1\n',
    "src/app/invoices.py": '"""Reads legacy invoices."""\nimport json\ndef read(text):\n    return json.loads(text)\n',
    "src/app/native.py": "import os\nif os.name == 'nt':\n  from .core import B\nelse:\n  from .other import B\n",
    "src/app/made.py": "# This file was generated from the schema.\nfrom .core import größe\n",
    "web/src/public/size.ts": "export * from '../core';\n",
    "server.py": "from app.core import größe as app\n",
    "web/src/middleware.ts": "export { size as middleware } from './core';\n",
    "web/src/parts.js": "const a = require('./core');\nconst b = require('./other');\nmodule.exports = { a, b };\n",
    "web/src/function.js": "// Kept for backwards compatibility.\nexport function a() { return 1; }\n",
    "src/app/subject.py": '"""shim: finds the modules that keep a path alive."""\nA = 1\n',
    "src/app/jobs/mail.py": '"""Thin shim, so that discovery finds the job."""\nfrom app.core import größe\n',
    "src/app/jobs/post.py": "from app.core import größe  # Der Import registriert den Job.\n",
    "src/app/plugins/sizes.py": "from app.core import größe\n",
    "libs/kit/kit/for_pytest.py": "from .tools import main\n",
    "web/src/jobs/mail.ts": "// The loader scans this folder.\nexport { size as default } from '../core';\n",
    ".agents/skills/a/old.py": "from app.core import *\n",
    "web/playground/paths/a.ts": "export * from '../../src/core';\n",
    "web/src/jobs/post.ts": "// Thin shim that registers the job.\nimport '../core';\n",
    "kits/draw/SKILL.md": "# Draw\n",
    "kits/draw/scripts/show.py": "import sys\nsys.path.append('lib')\n",
    "tools/guarded.py": "import sys\nsys.path.append('src')\nif __name__ == '__main__':\n    print(1)\n",
    "api/scripts/__init__.py": "",
    "api/scripts/fill.py": "import sys\nsys.path.append('src')\nif __name__ == '__main__':\n    print(1)\n",
    "tools/started.py": "#!/usr/bin/env python3\nimport sys\nsys.path.append('src')\n",
    "tests/test_near.py": "import os, sys\nsys.path.append(os.path.dirname(__file__))\n",
    "web/src/text.ts": "export const code = \"export * from './core'\";\n",
}


def shims(*paths):
    return sorted((("shim", path) for path in paths), key=str)


def test_new_modules(blank):
    verdict = blank.start(HOME).check(SHIMS | ORDINARY)
    assert verdict.found == shims(*SHIMS)
    assert "could not read" not in verdict.notices


def test_scan_finds_the_same(blank):
    assert blank.start(HOME | SHIMS | ORDINARY).judge("scan", "--rule", "shim").found == shims(*SHIMS)


def test_old_shims_may_be_edited_and_moved(blank):
    texts = {path: text for path, text in SHIMS.items() if isinstance(text, str)}
    project = blank.start(HOME | texts)
    project.commit({"later.txt": "ä\n"})
    edited = {path: text.replace("größe", "maß").replace("../src", "src") + "\n" for path, text in texts.items()}
    assert project.check(edited).found == []
    renamed = {path.replace(".", "_2."): text for path, text in edited.items() if "/old" not in path}
    assert project.check({path.replace("_2.", "."): None for path in renamed} | renamed).found == []


def test_an_old_shim_may_be_ported_to_typescript(blank):
    project = blank.start(HOME | {"web/src/a.js": "module.exports = require('./core');\n"})
    assert project.check({"web/src/a.js": None, "web/src/a.ts": "export * from './core.js';\n"}).found == []


def test_modules_that_were_cut_down(blank):
    cut = {
        "src/app/split.py": "from .core import größe\nfrom .other import B\n",
        "src/app/library.py": "from sizes import größe\n",
        "src/app/passes_on.py": "from . import core\n\ndef größe(a):\n    return core.größe(a)\n",
        "src/app/gone/__init__.py": "from ..core import größe\n",
        "web/src/calls.ts": "import * as core from './core';\nexport function size(...a) { return core.size(...a); }\n",
        "web/src/heir.ts": "import { size as S } from './core';\nexport class size extends S {}\n",
        "web/src/split.ts": "export * from './core';\nexport * from './other';\n",
    }
    fine = {"src/app/face.py": "from ._impl import C\n", "src/app/__init__.py": "from .core import größe\n"}
    before = {path: PY if path.endswith(".py") else TS for path in cut | fine}
    before["src/app/emptied.py"] = "from .other import B\n" + PY
    verdict = blank.start(HOME | before).check(cut | fine | {"src/app/emptied.py": "from .other import B\n"})
    assert verdict.found == shims(*cut)
    assert all("cut down" in finding["message"] for finding in verdict.report["findings"])


def test_a_function_may_come_to_call_a_helper_but_not_leave_a_wrapper_behind(blank):
    before = {f"src/app/{name}.py": PY for name in ("library", "helper")}
    before["src/app/errors.py"] = "class Small(Exception):\n    pass\n"
    before["src/app/old.py"] = "def half(a):\n    return a / 2\n"
    change = {
        "src/app/library.py": "import sizes\ndef größe(a):\n    return sizes.größe(a)\n",
        "src/app/helper.py": "from .other import B\ndef größe(a):\n    return B(a)\n",
        "src/app/errors.py": "from .new import Base\nclass Small(Base):\n    pass\n",
        "src/app/old.py": "from .new import halve\ndef half(a):\n    return halve(a)\n",
        "src/app/new.py": "class Base(Exception):\n    pass\ndef halve(a):\n    return a / 2\n",
    }
    assert blank.start(HOME | before).check(change).found == shims("src/app/old.py")


def test_a_fallback_below_an_old_except(blank):
    text = FALLBACK.format("app.core", "app.gone")
    project = blank.start(HOME | {"src/app/a.py": text.replace("from app.gone import größe", "größe = int")})
    assert project.check({"src/app/a.py": text}).found == shims("src/app/a.py")


def test_an_edit_through_an_alias_that_was_there_before(blank):
    before = {
        "src/app/a.py": "from sys import path as places\n",
        "src/app/b.py": "import sys\nplaces = sys.path\n",
        "src/app/c.py": "import sys\nplaces = list(sys.path)\n",
    }
    verdict = blank.start(HOME | before).check(
        {path: text + "places.insert(0, 'lib')\n" for path, text in before.items()}
    )
    assert verdict.found == shims("src/app/a.py", "src/app/b.py")


def test_a_module_that_gives_its_code_away_and_says_so(blank):
    project = blank.start(HOME | {"src/app/old.py": PY})
    text = '"""Compatibility shim."""\nfrom .core import größe\n\nONE = größe(0)\n'
    assert project.check({"src/app/old.py": text}).found == shims("src/app/old.py")


def test_an_empty_module_may_not_be_filled_with_forwarding(blank):
    project = blank.start(HOME | {"src/app/old.py": ""})
    assert project.check({"src/app/old.py": "from .core import *\n"}).found == shims("src/app/old.py")


def test_the_fix_names_the_new_path_and_who_imports_the_old(blank):
    users = {"src/app/a.py": "from . import old\nA = 1\n", "tests/test_ä.py": "import app.old\n", "b.py": "old = 1\n"}
    users["web/src/a.ts"] = "import { size } from './old';\nsize(1);\n"
    project = blank.start(HOME | users | {"src/app/old.py": PY, "web/src/old.ts": TS})
    verdict = project.check({"src/app/old.py": "from .core import *\n", "web/src/old.ts": "export * from './core';\n"})
    assert [finding["fix"] for finding in verdict.report["findings"]] == [
        "delete this file and import app.core directly in src/app/a.py, tests/test_ä.py",
        "delete this file and import web/src/core directly in web/src/a.ts",
    ]


def test_a_path_edit_may_move_but_not_multiply(blank):
    edit = "import sys\nsys.path.append('lib')\n"
    project = blank.start({"ACTIVE.md": OPEN, "a.py": edit + PY})
    assert project.check({"a.py": PY, "b.py": edit}).found == []
    assert project.check({"a.py": edit + PY + "B = 1\n"}).found == shims("b.py")


def test_what_cannot_be_read_is_a_notice(blank, recwarn):
    files = {
        "src/app/broken.py": "from .core import (\n",
        "src/app/deep.py": "from .core import *\nA = " + "1+" * 50_000 + "1\n",
        "src/app/noisy.py": "from .core import *\nA = '\\d' is 1\n",
        "src/app/plain.py": "def broken(:\n",
        "web/src/bundle.js": "export * from './core';" * 200,
        "web/src/flow.js": "// @flow\nexport * from './core';\nexport opaque type A: string = string;\n",
        "web/src/flow_code.js": "import a from './core';\nexport function f(b: ?(string) => void) %checks { a(); }\n",
        "web/src/nested.ts": "import a from './core';\nexport default " + "(\n" * 5_000 + "a.b" + ")\n" * 5_000,
    }
    verdict = blank.start(HOME).check(files)
    assert verdict.found == []
    assert "shim could not read src/app/broken.py: not valid Python" in verdict.notices
    assert "shim could not read web/src/bundle.js: minified" in verdict.notices
    assert "shim could not read web/src/flow.js: syntax that the grammar" in verdict.notices
    assert "plain.py" not in verdict.notices
    assert not [warning for warning in recwarn if "escape" in str(warning.message)]


def test_mangled_source_never_crashes_a_rule(blank):
    rng = random.Random(7)
    texts = [(path, text) for path, text in (SHIMS | ORDINARY).items() if isinstance(text, str)]
    files = {}
    for number in range(400):
        path, text = rng.choice(texts)
        words = text.split(" ")
        words[rng.randrange(len(words))] = rng.choice(
            ["", "# TODO", "{", "`", '"""', "\n", *rng.choice(texts)[1].split()]
        )
        files[path.replace(".", f"{number}.")] = " ".join(words)
    assert set(blank.start(HOME).check(files).rules) == {"shim", "todo"}
