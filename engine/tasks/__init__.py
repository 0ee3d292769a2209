"""Tasks: which one is open, and what a change does to it. A hook imports none of this where there are no tasks.

`files` reads one task as a contract of its own, and `landing` tells which tasks have ended. `open_task` finds the task
of a commit, and `task_change` follows it through one change. `checkout` does both for the next commit.
`policy.tasks` combines the task with the standing contract.

`start`, `allow` and `prune` are the commands. `names` checks a new name, `patterns` the paths, and `places` finds the
branch or the worktree where a task is open.
"""
