OPEN = "## Allowed files\n- `**`\n"
TASKS = "# Größe\n\n- [x] eins\n- [ ] zwei\n"
PLANS = [
    "PLAN.md",
    "TODO.md",
    "IMPLEMENTATION_SUMMARY.md",
    "PHASE_2_COMPLETE.md",
    "docs/plan-v2.md",
    "docs/TODO-phase-3.md",
    "docs/notes-from-chat.md",
    "docs/billing-refactor-plan.md",
    "docs/Nächste Schritte.md",
    "docs/umsetzungsplan.md",
    "shop/NOTES.md",
    "docs/ImplementationPlan.md",
    "COMPLETION_REPORT.md",
    "api/PLAN.md",
    "cli/plan-v2.md",
    "RELEASE_PLAN.md",
    "docs/release-plan-v2.md",
    "docs/template-refactor-plan.md",
    "docs/design-plan-v2.md",
    ".claude/PLAN.md",
    "specs/PLAN.md",
    "PHASE4_M2_REPORT.md",
    "docs/milestone-3-results.md",
    "docs/Sprint2Summary.md",
    "docs/auth-implementation-summary.md",
    "TASK19_COMPLETE.md",
    "DB_MIGRATION_COMPLETE.md",
    "docs/Abschlussbericht.md",
    "docs/phase-2-bericht.md",
]
SCRIPTS = ["tmp/try_ä.py", "tmp/deep/a.sh", "scripts/tmp/a.js", "scratch/a.ts", "scripts/scratch/a.py"]
DOCUMENTS = [
    "ROADMAP.md",
    "docs/SUMMARY.md",
    "docs/explanation.md",
    "docs/planets.md",
    "docs/query-plan.md",
    "docs/plans.md",
    "docs/release-notes-v2.md",
    "docs/migration-notes.md",
    "docs/PLAN-FORMAT.md",
    ".changeset/fix-12-plan-count.md",
    "docs/status.md",
    "docs/todo-app.md",
    "docs/cli/plan.md",
    "docs/guide/next-steps.md",
    ".claude/commands/implementation-plan.md",
    ".github/ISSUE_TEMPLATE/plan.md",
    "docs/archive/plan-v1.md",
    "docs/handoffs/plan-v3.md",
    "goals/search/plan.md",
    "apps/shop/goals/search/plan.md",
    "tests/fixtures/TODO.md",
    "lib/vendored/pdf/TODO.md",
    "shop/plan.py",
    "shop/tmp/__init__.py",
    "shop/sensors/temp/read.py",
    "tmp/.gitkeep",
    "tmp/archive/a.py",
    "docs/getting-started/04-next-steps.md",
    "docs/shell-completion-summary.md",
    "docs/bug-report.md",
    "docs/architecture/next-steps.md",
    "tests/runner/case1/plan.md",
    "docs/two-phase-commit.md",
    "docs/plan-v2-template.md",
    "blog/milestone-2-results.md",
    ".agent/workflows/plan.md",
    ".clinerules/plan.md",
    ".roo/rules-code/todo.md",
    ".opencode/agent/plan.md",
    ".claude/directives/refactoring-checklist.md",
    ".github/implementation-plan.prompt.md",
    ".claude/skills/pdf/tmp/a.py",
    "docs/superpowers/specs/2026-03-02-fix-plan.md",
    "docs/plans/2026-03-02-fix-plan.md",
    "specs/001-cart/plan.md",
    ".specify/memory/notes.md",
    "openspec/changes/cart/plan.md",
    ".planning/phases/01-cart/01-01-PLAN.md",
    "apps/web/.planning/PHASE_1_SUMMARY.md",
    ".kiro/specs/cart/plan.md",
    "docs/stories/1.2.fix-plan.md",
    "_bmad-output/sprint-1-status.md",
    ".cursor/plans/fix_1a2b.plan.md",
    ".claude/handoffs/phase-2-summary.md",
    ".claude/plans/plan.md",
    ".taskmaster/docs/plan.md",
    "conductor/tracks/cart/plan.md",
    "agent-os/product/plan.md",
    "backlog/tasks/task-1-fix-plan.md",
]


def test_names(blank):
    project = blank.start({"ACTIVE.md": OPEN})
    files = {path: f"text = '{path}'\n" for path in PLANS + SCRIPTS + DOCUMENTS}
    assert project.check(files).found == sorted((("sprawl", path) for path in PLANS + SCRIPTS), key=str)


def test_the_text_decides_where_the_name_does_not(blank):
    files = {"a/auth-plan.md": TASKS, "b/auth-plan.md": "# Preise\n", "plans/auth.md": TASKS, "guide.md": TASKS}
    files |= {"tmp/run": "#!/bin/sh\n", "tmp/output": "42\n"}
    files |= {"c/plan-auth.md": "# Plan: Anmeldung\n", "c/plan-limits.md": "# Plan limits\n", "c/tasks.md": TASKS}
    refused = ["a/auth-plan.md", "c/plan-auth.md", "c/tasks.md", "plans/auth.md", "tmp/run"]
    assert blank.start({"ACTIVE.md": OPEN}).check(files).found == [("sprawl", path) for path in refused]


def judged(blank, refused, passed):
    found = blank.start({"ACTIVE.md": OPEN}).check(refused | passed).found
    assert sorted(path for _, path in found) == sorted(refused)


def test_check_boxes_make_no_plan_of_a_specification_or_a_tool_s_file(blank):
    passed = ["PHASE_3_CART_SPECIFICATION.md", "plans/cart-design.md", "docs/specs/phase-3.md", "phase-2-lastenheft.md"]
    passed += ["docs/design/screens/voice-notes.md"]
    passed += ["release-notes.md", "plans/release-checklist.md", "cart/spec.md", "cart/tasks.md", "cart/plan.md"]
    passed += ["pdf/SKILL.md", "pdf/references/plan-v2.md"]
    texts = {
        "phase-4.md": TASKS.replace("Größe", "Phase 4: Cart specification"),
        "agents/plan-checker.md": f"---\nname: checker\ndescription: Checks\n---\n{TASKS}",
    }
    refused = ["plans/release-script.md", "release-notes-plan.md", "plan-cart-design.md", "cart-spec-tasks.md"]
    judged(blank, dict.fromkeys(refused, TASKS), dict.fromkeys(passed, TASKS) | texts)


def test_a_product_s_folder_of_commands_or_workflows_frees_only_instructions(blank):
    refused = ["src/workflows/PLAN.md", "docs/workflows/implementation-plan.md", ".github/workflows/NOTES.md"]
    refused += ["src/commands/IMPLEMENTATION_PLAN.md", "src/rules/NOTES.md", "workflows/phase-2-report.md"]
    passed = ["commands/plan.md", "commands/create-plan.md", "src/prompts/fix-plan.md", "kit/commands/fix-plan.md"]
    texts = {
        "kit/.claude-plugin/plugin.json": "{}\n",
        "workflows/fix-plan.md": "Plan a fix for $ARGUMENTS.\n",
        ".github/workflows/fix-plan.md": "---\non: issues\n---\n",
    }
    judged(blank, dict.fromkeys(refused, TASKS), dict.fromkeys(passed, TASKS) | texts)


def test_the_text_tells_a_report_on_work_from_a_page_about_reports(blank):
    report = "# Cart\n\n**Status:** ✅ Complete\n\n## Files changed\n- `cart.py`\n"
    german = "# Korb\n\nStatus: abgeschlossen\n\n## Nächste Schritte\n"
    page = "# Sprint report\n\nShows the velocity.\n\n## Next steps\n"
    refused = {"CART_SUMMARY.md": report, "docs/phase-2.md": report, "docs/statusbericht.md": german}
    judged(blank, refused, {"docs/sprint-report.md": page, "docs/cart.md": report})


def test_a_scratch_script_is_told_from_a_module_of_that_name(blank):
    refused = {
        "output/scratch-try-login.mjs": "console.log(1);\n",
        "scripts/scratch_login.py": "def main():\n    pass\n\n\nif __name__ == '__main__':\n    main()\n",
        "src/scratch2.ts": "console.log(2);\n",
        "scratch.py": "a = 1\n",
        "tools/tmp-check.sh": "ls\n",
        "tools/scratch-run": "#!/bin/sh\n",
        "e2e/login.tmp.js": "await login();\n",
        "debug_login.py": "login()\n",
    }
    passed = {
        "shop/__init__.py": "",
        "shop/scratch_index.py": "class Index:\n    pass\n\n\nregister(Index)\n",
        "scratch_store.py": "class Store:\n    pass\n",
        "ui/scratch-notes.tsx": "export const Notes = () => <p />;\nregister(Notes);\n",
        "ui/scratch-notes.test.tsx": "it('shows', () => {});\n",
        "ui/ScratchCard.tsx": "render();\n",
        "scripts/scratch-org-create.sh": "sf org create\n",
        "scripts/temp_sensor.py": "read()\n",
        "scripts/debug_login.py": "log_in()\n",
    }
    judged(blank, refused, passed)


def test_only_an_exact_name_allows_one(blank):
    project = blank.start({"ACTIVE.md": "## Allowed files\n- `docs/`\n- `docs/plan-v2.md`\n- `tmp/a.py`\n"})
    files = {"docs/plan-v2.md": "ä\n", "docs/plan-v3.md": "ö\n", "tmp/a.py": "A = 1\n"}
    assert project.check(files).found == [("sprawl", "docs/plan-v3.md")]


def test_old_ones_may_be_edited_and_moved(blank):
    project = blank.start({"ACTIVE.md": OPEN, "PLAN.md": "ä\n", "TODO.md": "ö\n", "plan-v1.md": TASKS, "a.md": "ü\n"})
    project.commit({"later.txt": "ä\n"})
    change = {"PLAN.md": "mehr\n", "TODO.md": None, "docs/TODO.md": "anders\n", "plan-v1.md": None, "plan-v2.md": TASKS}
    assert project.check(change | {"a.md": None, "notes.md": "ü\n"}).found == [("sprawl", "notes.md")]
