"""What a forwarding module's words about registration excuse, and how a fix spells a module's name."""

HOME = {"ACTIVE.md": "## Allowed files\n- `**`\n", "app/__init__.py": ""}
CODE = "def half(a):\n    return a / 2\n"
ABOUT_THE_IMPORT = (
    "Importing this module registers the routes.",
    "Imported for its side effects.",
    "Exists only to register the routes.",
    "Here so that the routes are registered.",
    "The routes register themselves.",
    "Auto-discovered by the server.",
    "Der Import registriert die Routen.",
)
ABOUT_THE_CODE = (
    "Register the routes.",
    "Registers a new user.",
    "Side effects: none.",
    "Importing it has no side effects.",
    "Registers imported users.",
    "Service discovery.",
    "Registriert einen Nutzer.",
)


def forwarders(words, target="maths"):
    return {f"app/{target}{n}.py": f'"""{each}"""\nfrom app.{target} import half\n' for n, each in enumerate(words)}


def test_only_saying_that_the_import_registers_frees_a_module(blank):
    files = forwarders(ABOUT_THE_CODE + ABOUT_THE_IMPORT)
    refused = [("shim", path) for path in forwarders(ABOUT_THE_CODE)]
    project = blank.start(HOME | {"app/maths.py": CODE, "app/jobs.py": f"@register\n{CODE}"})
    assert project.check(files | forwarders(["Registers the sum."], "jobs")).found == refused
    project.commit(dict.fromkeys(files, CODE))
    assert project.check(files).found == refused


def test_the_fix_keeps_a_namespace_package(blank):
    hook = "def __getattr__(name):\n    if name == 'half':\n        return getattr({}, name)\n"
    rest = "def total(a):\n    return sum(a) + 1\n"
    files = {
        "acme/shop/a.py": "import importlib\n" + rest + hook.format("importlib.import_module('acme.shop.maths')"),
        "acme/shop/b.py": "from acme.shop import maths\n" + hook.format("maths"),
    }
    project = blank.start(HOME | {"acme/shop/__init__.py": "", "acme/shop/a.py": CODE + rest})
    findings = project.check(files | {"acme/shop/maths.py": CODE}).report["findings"]
    assert sorted(each["fix"] for each in findings) == [
        "delete this file and import acme.shop.maths directly wherever it is used",
        "stop exporting half here, and import it from acme.shop.maths wherever it is used",
    ]
