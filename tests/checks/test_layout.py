import pytest

from activemd.checks.code.layouts import MixFinder
from activemd.repo import history
from activemd.repo.git import Git
from activemd.repo.trees import StoredTree

from support import with_settings

OPEN = "## Allowed files\n- `**`\n\n## Commit contract\n"
CONTRACT = with_settings("Uniform folders: `features`, `apps/*/parts/`", contract=OPEN)
# The files before, the new files, and the one that is reported.
MIXES = [
    ("a/größe.py", "a/größe/__init__.py a/größe/b.py", "a/größe/__init__.py"),
    ("b/pool/__init__.py", "b/pool.py", "b/pool.py"),
    ("c/pool.py", "c/pool/size.py", "c/pool/size.py"),
    ("d/card.ts", "d/card/index.tsx", "d/card/index.tsx"),
    ("e/net.rs", "e/net/mod.rs", "e/net/mod.rs"),
    ("k/card.JS", "k/card/index.js", "k/card/index.js"),
    ("src/auth/__init__.py", "auth/__init__.py auth/token.py", "auth/__init__.py"),
    ("src/mall/cart/a.py", "mall/b.py", "mall/b.py"),
    ("j/utils/date_utils.py", "j/text_utils.py", "j/text_utils.py"),
    ("widgets/a.tsx", "src/widgets/b.tsx", "src/widgets/b.tsx"),
    ("f/pyproject.toml f/src/f/a.py", "f/f/b.py", "f/f/b.py"),
    ("g/services/user_service.py", "g/tax_service.py g/vat_service.py", "g/tax_service.py"),
    ("h/tax.service.ts", "h/services/user.service.ts", "h/services/user.service.ts"),
    ("i/repositories/UserRepository.java", "i/TaxRepository.java", "i/TaxRepository.java"),
    ("l/cells/TextCell.tsx l/cells/DateCell.tsx", "l/SumCell.tsx", "l/SumCell.tsx"),
    ("features/cart/view.ts", "features/search.ts", "features/search.ts"),
    ("apps/web/parts/a.py", "apps/web/parts/b/c.py", "apps/web/parts/b/c.py"),
]
IDIOMS = [
    ("a/net.rs", "a/net/tcp.rs"),
    ("b/cart.rb", "b/cart/item.rb"),
    ("c/card.ts", "c/card/title.ts"),
    ("d/routes/posts.tsx", "d/routes/posts/index.tsx"),
    ("e/mail.py", "e/mail/body.html"),
    ("tests/test_a.py", "tests/test_a/input.py"),
    ("src/tests/__init__.py src/config/a.ts", "tests/__init__.py config/b.ts"),
    ("src/api/client.ts", "api/hello.ts"),
    ("j/models/user_model.py", "j/train_model.py"),
    ("k/logs/a.py k/logs/b.py k/logs/c.py k/logs/d.py k/logs/raw_log.py", "k/audit_log.py"),
    ("l/tracks/ColorKeyTrack.js l/tracks/SizeKeyTrack.js", "l/KeyTrack.js"),
    ("src/built/a.ts", "built/a.js"),
    ("f/src/g/a.py", "f/g/b.py"),
    ("g/services/user_service.py", "g/base_service.py g/service.py g/app.service.ts"),
    ("h/services/mail.py", "h/tax_service.py"),
    ("m/robots_parser.py", "m/parsers/init_parser.py m/parsers/scan_parser.py"),
    ("n/responses/count_response.py", "n/beta_response.py"),
    ("playground/dir.js", "playground/dir/index.js"),
    ("third_party/pdf/forms.py", "third_party/pdf/forms/__init__.py"),
    (".claude/skills/pdf/forms.py", ".claude/skills/pdf/forms/__init__.py"),
    ("i/tests/a_test.go", "i/b_test.go"),
    ("features/cart/view.ts", "features/index.ts features/README.md features/search/view.ts features/cart/a/b.ts"),
    ("apps/web/parts/a.py", "apps/web/parts/__tests__/a.py"),
]


def files(*lists):
    return {path: f"{path!r}\n" for paths in lists for path in paths.split()}


def start(blank, *lists):
    return blank.start({"ACTIVE.md": CONTRACT} | files(*lists))


def test_each_new_mix_is_reported_once(blank):
    verdict = start(blank, *(case[0] for case in MIXES)).check(files(*(case[1] for case in MIXES)))
    assert verdict.found == sorted((("layout", case[2]) for case in MIXES), key=str)
    by_path = {finding["path"]: finding for finding in verdict.report["findings"]}
    assert by_path["src/widgets/b.tsx"]["fix"] == "move the files of src/widgets/ into widgets/"
    assert by_path["features/search.ts"]["source"] == "ACTIVE.md:5"


def test_idioms_pass(blank):
    assert start(blank, *(case[0] for case in IDIOMS)).check(files(*(case[1] for case in IDIOMS))).found == []


def test_old_mixes_do_not_block_and_scan_lists_them_once(blank):
    project = start(blank, *(paths for case in MIXES for paths in case[:2]))
    assert project.judge("scan", "--rule", "layout").rules == ["layout"] * len(MIXES)
    assert project.check(files("a/größe/c.py auth/more.py g/fee_service.py features/more.ts")).found == []


def test_a_dispatcher_may_stand_beside_its_folder(blank):
    py = "from .handlers.a_handler import a, A\nfrom .handlers.b_handler import b, B\n"
    ts = "import { a, A } from './handlers/a.handler';\nconst { b, B } = require('./handlers/b.handler');\n"
    dispatchers = [
        ("mail_handler.py", py + "def run(e):\n    if e.kind:\n        return a(e)\n    return b(e)\n"),
        ("mail_handler.py", py + "def run(e):\n    match e:\n        case 1: a(e)\n        case 2: b(e)\n"),
        ("mail_handler.py", py + "run = A() if FAST else B()\n"),
        ("mail_handler.py", py + "ALL = {\n    'a': a,\n    'b': lambda e: b(e, 1),\n}\n"),
        ("mail_handler.py", py + "ALL = (A(log), B(log))\n"),
        ("mail_handler.py", py + "bus.register('a', A())\nbus.register('b', B())\n"),
        ("MailHandler.ts", ts + "export const run = (e) => (e.kind ? a(e) : b(e));\n"),
        ("MailHandler.ts", ts + "switch (k) {\n  case 1:\n    return new A();\n  default:\n    return new B();\n}\n"),
        ("MailHandler.ts", ts + "export const all = { a, b };\n"),
        ("MailHandler.vue", f'<script setup>\n{ts}</script>\n<template><A v-if="k" /><B v-else /></template>\n'),
        ("MailHandler.svelte", f"<script>\n{ts}</script>\n{{#if k}}\n  <A />\n{{:else}}\n  <B />\n{{/if}}\n"),
        ("mail_handler.py", "from .handlers.a_handler import A\nfrom shop.handlers.b_handler import B\n"),
        ("mail_handler.py", "from .handlers import (\n    a_handler,  # eins\n    b_handler as b,\n)\n"),
        ("mail_handler.py", "from . import handlers\n\nALL = pkgutil.iter_modules(handlers.__path__)\n"),
        ("mail_handler.py", "def load(kind):\n    return import_module(f'shop.handlers.{kind}_handler')\n"),
        ("any_handler.py", "from .handlers.a_handler import A\n"),
        ("MailHandler.ts", "import A from './handlers/a.handler';\nconst b = import('@/handlers/b.handler.js');\n"),
        ("MailHandler.ts", "import {\n  A,\n  B,\n} from './handlers';\n"),
        ("MailHandler.js", "const all = require('./handlers/index.js');\n"),
        ("MailHandler.ts", "const all = import.meta.glob('./handlers/*.ts');\n"),
    ]
    members = [
        ("mail_handler.py", py + "def run(e):\n    if not e:\n        return 0\n    return a(b(e))\n"),
        ("mail_handler.py", py + "def run(e):\n    return {'a': a(e), 'b': b(e)}\n"),
        ("mail_handler.py", py + "class Mail:\n    def __init__(self, x: A, y: B):\n        self.x = A()\n"),
        ("MailHandler.ts", ts + "export const run = (e) => a(e) + b(e);\n"),
        ("MailHandler.ts", ts + "export class Mail {\n  constructor(private x: A, private y: B) {}\n}\n"),
        ("MailHandler.ts", "import * as all from './handlers';\nexport const run = (e) => all.a(all.b(e));\n"),
        ("MailHandler.vue", f"<script setup>\n{ts}</script>\n<template><A /><B /></template>\n"),
        ("mail_handler.py", "from .handlers.a_handler import A, B\n# from .handlers.b_handler import C\n"),
        ("mail_handler.py", "from . import handlers\n\nhandlers.a_handler.run()\n"),
        ("mail_handler.py", "from .error_handlers import a, b\n"),
        ("MailHandler.ts", "import { A } from './handlers';\n// import B from './handlers/b.handler';\n"),
    ]
    new = {f"p{n:02}/{name}": text for n, (name, text) in enumerate(members + dispatchers)}
    folders = (f"{path[:3]}/handlers/a_handler.{path.rpartition('.')[2]}" for path in new)
    project = start(blank, *folders)
    project.stage(new)
    assert project.judge("check", "--rule", "layout").found == [("layout", path) for path in list(new)[: len(members)]]


def test_a_file_made_of_most_of_a_folder_may_stand_beside_it(blank):
    imports = "".join(f"import {{ {each} }} from './panels/{each}xPanel';\n" for each in "ABCD")
    parts = {"most": "ABCDE", "some": "ABCDEFG"}
    project = start(blank, *(f"{folder}/panels/{each}xPanel.tsx" for folder in parts for each in parts[folder]))
    text = imports + "export const Side = () => <div><A /><B /><C /><D /></div>;\n"
    verdict = project.check({f"{folder}/SidePanel.tsx": text for folder in parts})
    assert verdict.found == [("layout", "some/SidePanel.tsx")]


def test_a_module_may_become_a_package(blank):
    assert start(blank, "a/pool.py").check({"a/pool.py": None} | files("a/pool/__init__.py")).found == []


@pytest.mark.parametrize("edited", [False, True])
def test_a_mix_may_move(blank, edited):
    old = files("a/pool.py a/pool/__init__.py")
    new = {path.replace("a/", "b/"): f"{len(path)}\n" if edited else text for path, text in old.items()}
    assert start(blank, *old).check(dict.fromkeys(old) | new).found == []


def test_a_move_can_create_a_mix(blank):
    project = start(blank, "a/pool.py b/pool/__init__.py")
    assert project.check({"a/pool.py": None, "b/pool.py": project.read("a/pool.py")}).found == [("layout", "b/pool.py")]


def test_folders_beside_a_file_s_own_are_not_read(blank):
    project = start(blank, "src/mall/cart/a.py src/mall/search/b.py src/tools/c.py")
    with Git(project.path) as git:
        tree = StoredTree(git, history.head(git).tree)
        assert list(MixFinder(tree, ()).around("src/mall/cart/a.py")) == []
        read = [name for name in ("cart", "search") if git.folders.get(tree.entry(f"src/mall/{name}").id)]
    assert read == ["cart"]
