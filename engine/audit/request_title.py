"""Judges the title of a pull request, for `Check request title`. A squash makes it the title of a commit."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from activemd.engine.audit.ranges import CommitRange
from activemd.engine.authority.target import Target
from activemd.engine.judge import JudgeOptions, find
from activemd.engine.report import Report
from activemd.policy import authors
from activemd.policy.change import Change
from activemd.policy.context import empty_context
from activemd.policy.message import Message
from activemd.policy.records import replace
from activemd.repo.history import Commit


def judge_request_title(
    commit_range: CommitRange, commits: Sequence[Commit], net: Change, target: Target, rules: Collection[str]
) -> Report:
    """The findings of `title` for the commit that a squash would make of the `net` change, by the target's contract."""
    request, contract, branch = commit_range.request, target.contract, commit_range.deciding_branch
    if not (request and contract and contract.settings.check_request_title and target.binds(branch)):
        return Report()
    if "title" not in rules or "title" in contract.settings.off:
        return Report()
    if request.text is None:
        return Report(notices=[f"the request's title was not judged, as this job of {request.provider} is not told it"])
    # Not every provider names the request's author, and the contract may know a bot only by its address.
    own = [commit for commit in commits if len(commit.parents) < 2]
    if own and all(authors.is_exempt_author(each.author, each.message, contract.settings) for each in own):
        return Report()
    author = net.author._replace(name=request.author, email="")
    message = Message(" ".join(request.text.split()))
    squash = replace(net, author=author, message=message, commit=None, context=empty_context())
    title_only = replace(contract, settings=replace(contract.settings, required_trailers=()))
    findings = find(title_only, squash, JudgeOptions(["title"], branch=branch))
    return Report(
        [
            each._replace(message=f"in the request, {each.message}", fix=f"edit the request: {each.fix}")
            for each in findings
        ]
    )
