"""How `todo` finds the comments of JavaScript and TypeScript, also where the grammar gives up."""

OPEN = {"ACTIVE.md": "## Allowed files\n- `**`\n"}
FLOW = "// @flow\ndeclare export opaque type A: string;\n"


def test_comments_come_from_the_syntax_tree(blank):
    marked = {
        "flow.js": FLOW + "// TODO: later\n",
        "cast.ts": "const a = <T>b; // TODO: later\n",
        "run": "#!/usr/bin/env node\n// TODO: later\n",
        "a.less": "a { b: url(//x/y); } // TODO: later\n",
    }
    unmarked = {
        "text.jsx": "const a = <p>Q & A // TODO: shown</p>;\n",
        "regex.js": "if (a) /[// TODO: ]/.test(b);\n",
        "quoted.js": FLOW + "const a = `\n// TODO: text\n`;\n",
        "a.css": "a { content: '/* TODO: text */' }\n",
    }
    verdict = blank.start(OPEN).check(marked | unmarked)
    assert sorted(path for _, path in verdict.found) == sorted(marked)
    assert "could not read" not in verdict.notices


def test_what_the_parser_cannot_tell_is_a_notice(blank, monkeypatch):
    project = blank.start(OPEN)
    verdict = project.check({"a.js": "component A(b: string) renders B { return <p>// TODO: shown</p> }\n"})
    assert (verdict.found, "todo could not read a.js: syntax that the grammar" in verdict.notices) == ([], True)
    monkeypatch.setattr("activemd.checks.code.js_tree.MAX_SECONDS", 0.1)
    verdict = project.check({"a.js": "// TODO: later\n" + "/* \n" * 100_000})
    assert (verdict.found, "todo could not read a.js: past the limit" in verdict.notices) == ([], True)
