"""A project with a standing contract, in which each piece of work has a task."""

from support import checkpoint, with_settings

STANDING = """# ACTIVE

## Frozen scope
- `db/`

## Allowed files
- `shop/`, `tests/`, `db/`, `README.md`, `NEWS.md`, `package.json`

## Commit contract
- Title: `<type>(<scope>): <summary>`
"""
LOG = (
    "\n## Status log\n| Date | Built | Tests | Open debt |\n|---|---|---|---|\n| 2026-03-02 | a start | 1/1 | none |\n"
)
PHASES = """# Task

Current phase: 1

## Allowed files
### Phase 1: Measure
- `tests/`
### Phase 2: Fold
- `shop/search/`
### Phase 3: Tell
- `README.md`
"""
FOLD = ".tasks/fold/ACTIVE.md"
FOLD_CHECKPOINT = ".tasks/fold/SESSION_CHECKPOINT.md"
TYPO = {"README.md": "A shop.\n"}


def standing(*settings):
    return with_settings(*settings, contract=STANDING)


def with_tasks(blank, *settings, files=None):
    """Make the first commit, with a standing contract and no checkpoint."""
    return blank.start({"ACTIVE.md": standing(*settings), "SESSION_CHECKPOINT.md": None} | (files or {}))


def task_text(*allowed, more=""):
    listed = "".join(f"- `{pattern}`\n" for pattern in allowed or ["shop/search/"])
    return f"# Task\n\n## Goal\nFold accents.\n\n## Allowed files\n{listed}{more}{LOG}"


def task_files(name="fold", text=None):
    return {f".tasks/{name}/ACTIVE.md": text or task_text(), f".tasks/{name}/SESSION_CHECKPOINT.md": checkpoint()}


def begin(project, name="fold", text=None, message="chore(tasks): start"):
    """Commit a hand-written task on a new branch, past the hooks. By default it allows `shop/search/`."""
    project.git("switch", "-qc", f"task/{name}")
    return project.commit(task_files(name, text), message)


def edited(project, path, old, new):
    assert old in project.read(path)
    return {path: project.read(path).replace(old, new)}
