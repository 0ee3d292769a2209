"""Auditing a conversation's commits afterwards, for hosts in whose shell git's hooks do not run."""

from __future__ import annotations

from activemd.agents.hooks.messages import ASK_USER, finding_lines
from activemd.agents.hooks.repositories import HookRepository
from activemd.engine.audit.ranges import CommitRange
from activemd.policy.finding import Finding
from activemd.repo import history, refs


def new_violations(repository: HookRepository) -> str | None:
    """The message about this conversation's commits that break the contract. Each commit is reported once."""
    broken = _audit_own_commits(repository)
    commits = dict.fromkeys(finding.commit for finding in broken)
    new = [commit for commit in commits if commit and repository.conversation.is_first_mention(commit)]
    if not new:
        return None
    ids = ", ".join(commit[:7] for commit in new[:8])
    return "\n".join(
        [
            f"activemd: git's hooks did not run, and a commit breaks the contract: {ids}",
            *finding_lines((finding for finding in broken if finding.commit in new), fixes=True),
            f"Apply the fixes in a new commit. If that cannot clear a finding, {ASK_USER}.",
        ]
    )


def _audit_own_commits(repository: HookRepository) -> list[Finding]:
    """The errors in the commits that were made here since the conversation's baseline, by whatever means."""
    conversation, git = repository.conversation.read(), repository.git
    made = history.commits_made(git, conversation.since, conversation.head or None) if conversation.tree else []
    if not made:
        return []
    from activemd.engine.audit.verdict import audit_range

    tip, base = history.resolve(git, "HEAD") or made[0].id, made[-1].parents[:1]
    span = CommitRange(tip, base, "this conversation", refs.default_branch(git), checkout=repository.workspace.branch)
    own = {commit.id for commit in made}
    return [finding for finding in audit_range(repository, span).broken if finding.commit in own]
