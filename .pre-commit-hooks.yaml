# Every hook always runs and asks git for the change itself: pre-commit's file list lacks deletions, rename
# sources and submodules. `files` lets only the commit message through. `verbose` keeps notices visible.
- id: activemd
  name: activemd
  description: Every rule of ACTIVE.md, in one process.
  entry: activemd hook
  language: python
  stages: [pre-commit, commit-msg, pre-push, manual]
  always_run: true
  require_serial: true
  verbose: true
  files: (^|/)(COMMIT_EDITMSG|MERGE_MSG)$
  minimum_pre_commit_version: 3.2.0

- id: activemd-scope
  name: activemd scope
  description: The allowed files, frozen paths, rule changes and size limits.
  entry: activemd hook --only scope
  language: python
  stages: [pre-commit, commit-msg, pre-push, manual]
  always_run: true
  require_serial: true
  verbose: true
  files: (^|/)(COMMIT_EDITMSG|MERGE_MSG)$
  minimum_pre_commit_version: 3.2.0

- id: activemd-todo
  name: activemd todo
  description: No new TODO, FIXME, XXX or HACK.
  entry: activemd hook --only todo
  language: python
  stages: [pre-commit, commit-msg, pre-push, manual]
  always_run: true
  require_serial: true
  verbose: true
  files: (^|/)(COMMIT_EDITMSG|MERGE_MSG)$
  minimum_pre_commit_version: 3.2.0

- id: activemd-shim
  name: activemd shim
  description: No module that only forwards to another.
  entry: activemd hook --only shim
  language: python
  stages: [pre-commit, commit-msg, pre-push, manual]
  always_run: true
  require_serial: true
  verbose: true
  files: (^|/)(COMMIT_EDITMSG|MERGE_MSG)$
  minimum_pre_commit_version: 3.2.0

- id: activemd-layout
  name: activemd layout
  description: No mix of two layouts.
  entry: activemd hook --only layout
  language: python
  stages: [pre-commit, commit-msg, pre-push, manual]
  always_run: true
  require_serial: true
  verbose: true
  files: (^|/)(COMMIT_EDITMSG|MERGE_MSG)$
  minimum_pre_commit_version: 3.2.0

- id: activemd-title
  name: activemd title
  description: The title schema and the required trailers.
  entry: activemd hook --only title
  language: python
  stages: [pre-commit, commit-msg, pre-push, manual]
  always_run: true
  require_serial: true
  verbose: true
  files: (^|/)(COMMIT_EDITMSG|MERGE_MSG)$
  minimum_pre_commit_version: 3.2.0

- id: activemd-checkpoint
  name: activemd checkpoint
  description: A fresh checkpoint with a next action.
  entry: activemd hook --only checkpoint
  language: python
  stages: [pre-commit, commit-msg, pre-push, manual]
  always_run: true
  require_serial: true
  verbose: true
  files: (^|/)(COMMIT_EDITMSG|MERGE_MSG)$
  minimum_pre_commit_version: 3.2.0

- id: activemd-scan
  name: activemd scan
  description: No TODO, shim, mixed layout, sprawl, banned word or (with Protect tests) skipped test anywhere, old or new.
  entry: activemd hook --only scan
  language: python
  stages: [pre-commit, manual]
  always_run: true
  require_serial: true
  verbose: true
  files: (^|/)(COMMIT_EDITMSG|MERGE_MSG)$
  minimum_pre_commit_version: 3.2.0
