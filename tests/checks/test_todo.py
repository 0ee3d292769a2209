import random

import pytest

from support import TITLE, approved, with_settings

OPEN = "## Allowed files\n- `**`\n\n## Commit contract\n"
DEBT = "def größe():\n    return 5  # TODO: ask the café\n"

# File name: its text, and the line of its one marker.
MARKED = {
    "a.py": ("x = 'ä'  # TODO: later\n", 1),
    "doc.py": ('def f():\n    """Größe.\n\n    FIXME round it\n    """\n', 4),
    "short_doc.py": ('def f():\n    "TODO"\n', 2),
    "glued.py": ("x = 1 #XXX why\n", 1),
    "broken.py": ("def f(:\n    # HACK for now\n", 2),
    "owner.py": ("# todo(zoë): split\n", 1),
    "feed.py": ("\x0c\nx = '\u2028'\n# TODO after odd line ends\n", 3),
    "crlf.py": ("x = 1\r\n# Fixme: crlf\r\n", 2),
    "latin.c": ("/*\n * TODO: größer\n */\n".encode("latin-1"), 2),
    "wide.cs": ("class A {}\n// TODO: wide\n".encode("utf-16"), 2),
    "a.h": ("#define A 1 // TODO tune\n", 1),
    "a.go": ("package a\n\n// TODO(zoë) close\n", 3),
    "a.rs": ("/// TODO document\nfn a() {}\n", 1),
    "A.java": ("/**\n * FIXME null\n */\nclass A {}\n", 2),
    "a.kt": ("val a = 1 // TODO\n", 1),
    "a.swift": ("let a = 1 // FIXME: swift\n", 1),
    "a.rb": ("=begin\nTODO block\n=end\n", 2),
    "a.php": ("<?php\n# TODO php\n", 2),
    "a.lua": ("local a = 1 -- TODO lua\n", 1),
    "a.sh": ('echo "${#x}" # TODO shell\n', 1),
    "a.ps1": ("$a = 1 # TODO power\n", 1),
    "a.sql": ("select 1; -- todo: index\n", 1),
    "a.yml": ("a: 1  # TODO yaml\n", 1),
    "a.toml": ("a = 1  # TODO toml\n", 1),
    "a.ini": ("[a]\n; TODO ini\n", 2),
    "a.tf": ("a = 1 # TODO terraform\n", 1),
    "a.css": ("a { /* TODO css */ color: red }\n", 1),
    "a.scss": ("a {\n  b: url(http://x/y); // TODO scss\n}\n", 2),
    "a.html": ("<p>Don't</p>\n<!-- TODO html -->\n", 2),
    "a.vue": ("<script>\n// TODO vue\n</script>\n", 2),
    "a.xml": ("<a>\n<!--\nTODO xml\n--></a>\n", 3),
    "a.tsx": ("const a = <p>Don't</p>; // TODO jsx\nconst b = 'x';\n", 1),
    "closing.jsx": ("const a = <a><b>x</b> {/* FIXME inline */}</a>;\n", 1),
    "regex.js": ('const a = /["`]/; // HACK regex\n', 1),
    "template.ts": ("const a = `x ${ {b: 1}.b /* TODO inner */ }`;\n", 1),
    "tsconfig.json": ('{\n  // TODO strict\n  "a": 1\n}\n', 2),
    "a.md": ("# Über\n\n<!-- TODO write this -->\n", 3),
    "a.rst": ("Title\n\n.. todo:: write this\n", 3),
    "Dockerfile": ("FROM a\n# TODO pin\n", 2),
    "Makefile": ("all:\n\ttrue\n# TODO make\n", 3),
    "CMakeLists.txt": ("# TODO cmake\n", 1),
    "run": ("#!/usr/bin/env python3\n'''TODO script'''\n", 2),
    "a.unheard": ("set a 1 // TODO unknown\n", 1),
    "inline_doc.py": ('def f(a: "int"): """TODO: one line"""\n', 1),
    "chinese.py": ("# 这里TODO修复\n", 1),
    "a.min.py": ("# TODO not minified\n", 1),
    "a.ex": ('@doc """\nTODO elixir\n"""\ndef a, do: "TODO"\n', 2),
    "a.jl": ('"""\nTODO julia\n"""\na() = """\nTODO\n"""\n', 2),
    "matlab.m": ("a = 1; % TODO matlab\n", 1),
    "objective.m": ('#import "a.h"\nint a = 5 % TODO; // FIXME\n', 2),
    "a.erb": ("<%# TODO erb %>\n", 1),
    "a.jsp": ("<%-- TODO jsp --%>\n", 1),
    "a.mdx": ("{/* TODO mdx */}\n", 1),
    "link.md": ("[//]: # (TODO hidden)\n", 1),
    "plural.tsx": ("const a = <p>Users' list</p>; // TODO it's long\n", 1),
    "style.vue": ('<style lang="scss">\n// TODO scss\n</style>\n', 2),
    "my.sql": ("# TODO mysql\n", 1),
    "web/Dockerfile": ("RUN a \\\n  # TODO inside\n  && b\n", 2),
    ".gitignore": ("# TODO tidy\n", 1),
    "a.mm": ('#import "a.h"\nNSString *a = @"// TODO";\n// TODO: release\n', 3),
    "kernel.cl": ("int a; // TODO opencl\n", 1),
    "a.sc": ("val a = 1 // TODO scala\n", 1),
    "A.cls": ("class A {}\n// TODO apex\n", 2),
    "a.bas": ("Dim a\n' TODO basic\n", 2),
    "a.liquid": ("<!-- TODO liquid -->\n", 1),
    "tag.js": ("/**\n * Adds.\n * @todo merge lines\n */\n", 3),
    "tag.php": ("<?php\n/** @FixMe null */\n", 2),
    "tag.cpp": ("/// \\todo free it\nint a;\n", 1),
    "tag.cs": ("/// <todo>close it</todo>\nclass A {}\n", 1),
    "directive.py": ('"""Größe.\n\n.. todo:: round it\n"""\n', 3),
    "other.py": ('"""todo: write this module."""\n', 1),
    "late/todo.py": ('"""Tasks."""\n\n\ndef add():\n    """todo: check the title"""\n', 5),
}
UNMARKED = {
    "strings.py": 'A = ["# TODO", "FIXME"]\nrun(\n    """\n    # TODO: in a template\n    """\n)\n',
    "names.py": "TODO = 1  # see TODO.md, Status.TODO and TODO_LIMIT\n",
    "mentions.py": '# The state is "TODO" or `FIXME: x`, the number XXX-XXX-XXXX, see https://a.invalid/x/TODO\n',
    "args.py": 'def save(todo):\n    """Save.\n\n    Args:\n        todo: the item\n\n    :param todo: it\n    """\n',
    "example.py": '"""Fails: `retry()  # TODO: back off`."""\n',
    "app.py": '# Lists the todo(s). Makes a new todo: its title is XXX-1234.\n"""\n>>> Todo(title="a")\n"""\n',
    "tight.js": "switch (a) { case'// TODO': }\n",
    "report.qmd": "# TODO\n",
    "spanish.js": "// todo el día, un hack de nada\n",
    "names.ts": "enum S { TODO }\nconst a = `\n// TODO: in a template\n`;\nit.todo('x');\n",
    "text.tsx": "const a = <a>https://a.invalid TODO</a>;\n",
    "macro.c": '#define TODO 1\n#include "TODO.h"\n',
    "macro.rs": "fn a() { todo!() }\n",
    "context.go": "package a\n// Pass context.TODO() here.\n",
    "prose.md": "# TODO\n\nTODO: prose, `<!-- TODO -->`\n\n```html\n<!-- TODO example -->\n```\n",
    "prose.txt": "TODO: buy Äpfel\n",
    "data.json": '{"a": "// TODO"}\n',
    "data.csv": "# TODO,1\n",
    "value.yml": "state: TODO\n",
    "quoted.unheard": 'say "a # TODO"\n',
    "todo.py": '#!/usr/bin/env python\n"""todo: a list of tasks."""\n',
    "apps/todo/__init__.py": '"""\nTodo: a list of tasks.\n"""\n',
    "model.py": 'class Todo:\n    """Todo: one task."""\n',
    "command.ts": "let a;\n/**\n * todo: prints the tasks\n */\nexport function todo() {}\n",
    "wrapped.py": "# The wait is fixed, see the\n# TODO in pool.py.\n",
    "wrapped.js": "// Sirve para\n// todo: fechas y horas\n",
    "dist/index.js": "// TODO: in a bundled package\n",
    "app/_vendor/six.py": "# TODO: somebody else's\n",
    ".claude/skills/pdf/scripts/fill.py": "# TODO: somebody else's\n",
    "image.png": b"\x89PNG\0\0\0# TODO: binary\n",
}


def places(verdict):
    assert verdict.code != 2, verdict.report
    return sorted((f["path"], f["line"]) for f in verdict.report["findings"])


def start(blank, files=None, *settings):
    return blank.start({"ACTIVE.md": with_settings(*settings, contract=OPEN)} | (files or {}))


def test_markers_count_in_comments_and_nowhere_else(blank):
    verdict = start(blank).check({name: text for name, (text, _) in MARKED.items()} | UNMARKED)
    assert places(verdict) == sorted((name, line) for name, (_, line) in MARKED.items())
    assert set(verdict.rules) == {"todo"}
    assert "could not read" not in verdict.notices


def test_a_comment_or_string_opened_outside_the_hunk_counts(blank):
    project = start(blank, {"a.js": "/*\n * eins\n */\nconst a = `\nzwei\n`;\n"})
    changed = "/*\n * eins\n FIXME drei\n */\nconst a = `\nzwei\n// TODO vier\n`;\n"
    assert places(project.check({"a.js": changed})) == [("a.js", 3)]


def test_a_marker_that_opens_a_docstring_counts_and_may_move(blank):
    marked = 'def a():\n    """TODOs for the café"""\n'
    project = start(blank)
    assert places(project.check({"a.py": marked})) == [("a.py", 2)]
    project.commit({})
    assert project.check({"a.py": "def a():\n    pass\n", "b.py": marked.replace("a()", "b(c, d, e)")}).found == []


def test_old_and_moved_markers_pass(blank):
    before = {"stays.py": "# TODO: stays\n", "from.py": DEBT + "A = 1\n", "edit.c": "int a; /* XXX ü */ int b;\n"}
    project = start(blank, before | {"old.rb": "# HACK: renamed\n"})
    change = {
        "stays.py": "import os\n# TODO: stays\n",
        "from.py": "A = 1\n",
        "to.js": "class A {\n    //   TODO:  ask the café\n}\n",
        "edit.c": "long a; /* XXX ü */ long b;\n",
        "old.rb": None,
        "new.rb": "# HACK: renamed\n",
    }
    assert project.check(change).found == []


def test_an_old_marker_may_be_touched_up(blank):
    edits = {
        "name.py": ("# TODO: make get_pool lazy\n", "# TODO: make fetch_pool lazy\n"),
        "wrap.py": ("# TODO: retry once the café is\n# open\n", "# TODO: retry once the café\n# is open\n"),
        "noqa.py": ("a = 1  # XXX ä\n", "a = 1  # XXX ä  # noqa: E501\n"),
        "quotes.py": ('def f():\n  "FIXME: ö"\n', 'def f():\n    """FIXME: ö"""\n'),
    }
    project = start(blank, {name: old for name, (old, _) in edits.items()})
    assert project.check({name: new for name, (_, new) in edits.items()}).found == []
    assert places(project.check({"name.py": "".join(edits["name.py"])})) == [("name.py", 2)]


def test_an_old_marker_may_be_reworded_in_place_or_rewrapped_anywhere(blank):
    long = "TODO: drop the legacy cache once every client sends tokens"
    edits = {
        "order.ts": ("// v2 TODO (macOS): `flock` is missing,\na();\n", "// macOS (v2 TODO): Linux only.\na();\n"),
        "kind.py": ("a()\n# TODO: retries\nb()\n", "import c\na()\n# FIXME(zoë): retry with a growing delay\nb()\n"),
        "tag.js": ("// TODO: größer machen\na();\n", "/** @todo das Feld wird größer */\na();\n"),
        "other.py": ("a()\n# TODO: make this faster\nb()\n", "a()\n# TODO: speed\n# this up\nb()\n"),
        "after.js": ("a(); // TODO: langsam\n", "a(); /* FIXME: beschleunigen */\n"),
        "bare.py": ("a()  # TODO\n", "a()  # TODO: close the socket\n"),
        "narrow.py": ("# Slow. TODO: index the names\n", "# Slow. TODO:\n# index the names\n"),
        "from.py": (f"# {long}\na()\n", "a()\n"),
        "to.py": ("b()\n", "b()\n# " + long.replace(" cache", "\n# cache") + "\n"),
    }
    project = start(blank, {name: old for name, (old, _) in edits.items()})
    assert project.check({name: new for name, (_, new) in edits.items()}).found == []


def test_a_different_marker_is_no_rewording(blank):
    edits = {
        "elsewhere.py": ("# TODO: cache the prices\na()\nb()\n", "a()\nb()\n# TODO: round prices for Japan\n"),
        "in_place.py": ("a()\n# TODO: handle the timeout\n", "a()\n# TODO: handle the empty cart\n"),
        "other_code.py": ("# TODO: write it\npass\n", "# TODO: speed this up\na()\n"),
        "split.py": ("# TODO: log errors\na()\n", "# TODO: log each error\n# TODO: count errors\na()\n"),
    }
    project = start(blank, {name: old for name, (old, _) in edits.items()})
    verdict = project.check({name: new for name, (_, new) in edits.items()})
    assert places(verdict) == [("elsewhere.py", 3), ("in_place.py", 2), ("other_code.py", 1), ("split.py", 2)]


def test_a_second_copy_is_new(blank):
    project = start(blank, {"b.py": DEBT})
    assert places(project.check({"a.py": DEBT, "b.py": DEBT.replace("5", "6")})) == [("a.py", 2)]


def test_one_marker_does_not_pay_for_another(blank):
    assert places(start(blank, {"a.py": DEBT}).check({"a.py": "# TODO: something else\n"})) == [("a.py", 1)]


def test_shuffling_markers_between_files_adds_none(blank):
    rng = random.Random(4)
    lines = [f"a = {n}  # {rng.choice(['TODO', 'FIXME:', 'hack:', 'XXX'])} schön {n % 9}" for n in range(60)]

    def spread():
        rng.shuffle(lines)
        return {f"m{n}.py": "".join(f"{line}\n" for line in lines[n::6]) for n in range(6)}

    project = start(blank, spread())
    assert project.check(spread()).found == []
    lines.append(lines[0])
    assert project.check(spread()).rules == ["todo"]


def test_titles(blank):
    project = start(blank, None, "Title: off")
    project.stage({"a.py": "A = 1\n"})
    unfinished = ["WIP", "wip: größe", "[WIP] login", "TODO finish", "todo: finish"]
    finished = ["Wipe the cache", "Todo list shows dates", "Remove a TODO", "todo el día", "todo: sort todos by date"]
    verdicts = {title: project.check(None, title).found for title in unfinished + finished}
    assert verdicts == {title: [("todo", None)] for title in unfinished} | {title: [] for title in finished}


def test_a_ticket_lets_a_marker_pass(blank):
    project = start(blank, None, r"TODO needs ticket: `SHOP-\d+`")
    verdict = project.check({"a.py": "# TODO(SHOP-12): ä\nb = 'SHOP-3'  # TODO: ö\n"})
    assert places(verdict) == [("a.py", 2)]
    assert verdict.report["findings"][0]["source"] == "ACTIVE.md:5"
    assert r"SHOP-\d+" in verdict.report["findings"][0]["fix"]


@pytest.mark.parametrize(
    ("setting", "message", "expected"),
    [
        ("Exempt from todo: `vendor/`", TITLE, [("a.py", "error")]),
        ("Warn only: todo", TITLE, [("a.py", "warning"), ("vendor/b.py", "warning")]),
        ("Off: todo", TITLE, []),
        ("Max files: 9", approved("todo"), []),
    ],
)
def test_ways_to_relax_the_rule(blank, setting, message, expected):
    verdict = start(blank, None, setting).check({"a.py": DEBT, "vendor/b.py": DEBT}, message)
    assert [(f["path"], f["severity"]) for f in verdict.report["findings"]] == expected


def test_what_cannot_be_read_is_a_notice(blank):
    verdict = start(blank).check(
        {"bundle.js": "a();" * 900 + "/* TODO */\n", "huge.py": "# TODO ä\n" + "#\n" * 600_000}
    )
    assert verdict.found == []
    assert "todo could not read bundle.js: minified" in verdict.notices
    assert "todo could not read huge.py: past the limit of 1,000,000 bytes" in verdict.notices


def test_text_that_stalls_a_lexer_is_a_notice(blank):
    verdict = start(blank).check({"Slow.java": ("a " * 950 + "\n") * 500 + "// TODO\n", "z.c": "// TODO\n"})
    assert places(verdict) == [("z.c", 1)]
    assert "todo could not read Slow.java: past the limit of 2 seconds" in verdict.notices


def test_scan_reports_old_debt(blank):
    assert places(start(blank, {"a.py": DEBT}).judge("scan", "--rule", "todo")) == [("a.py", 2)]
