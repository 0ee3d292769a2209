"""The editor hook's classes with their old members, and its functions with their old parameter names."""

from __future__ import annotations

from collections.abc import Sequence

from activemd.agents.hooks import briefing, edits, handlers, stop_rule, unhooked_commits, wiring_edits
from activemd.agents.hooks.conversation import ConversationStore
from activemd.agents.hooks.payload import EditedFile, HookCall, parse_payload
from activemd.agents.hooks.repositories import HookRun, Repository
from activemd.agents.hooks.shell import commits, pushes, verdict
from activemd.agents.hooks.shell.effects import CommandEffects
from activemd.agents.hooks.shell.git_command import GitCommand
from activemd.compat.hosts import HOSTS
from activemd.policy.finding import Finding
from activemd.repo.git import Git


class Call(HookCall):
    targets, rewritten = HookCall.edited_files, HookCall.text_after_edit

    def __init__(self, payload: dict[str, object], host: str | None) -> None:
        super().__init__(payload, host)
        self.host = HOSTS.get(self.host.name, self.host)  # type: ignore[assignment]


class Intents(CommandEffects):
    lines, matter = CommandEffects.git_commands, CommandEffects.need_judging

    def __init__(self, command: str, folder: str) -> None:
        super().__init__(command, folder)
        self.approvals, self.pushes, self.targets = self.ok_folders, self.push_folders, self.edited_files


class Memory(ConversationStore):
    note_edits, is_news = ConversationStore.record_edits, ConversationStore.is_first_mention
    say_later, take_unsaid = ConversationStore.queue_note, ConversationStore.take_queued_notes


class Site(Repository):
    is_held, prose = Repository.has_contract, Repository.latest_contract
    begin, begin_if_unseen = Repository.record_baseline, Repository.ensure_baseline
    note_denial = Repository.record_denial

    def __init__(self, git: Git, conversation: str) -> None:
        super().__init__(git, conversation)
        self.memory = Memory(git, conversation)


class Visit(HookRun):
    workspace, sites, site = HookRun.open_repositories, HookRun.repositories_at, HookRun.repository_at

    def _open(self, root: str) -> Site | None:
        found = super()._open(root)
        return Site(found.git, self.call.conversation) if found else None


def read_call(data: bytes, host: str | None) -> Call:
    return Call(parse_payload(data), host)


def answer(call: Call, intents: Intents | None) -> str:
    return handlers.handle(call, intents)


def sections(site: Site, *, named: bool = False) -> list[str]:
    return briefing.sections_for(site, named=named)


def reminder(site: Site) -> str:
    return briefing.compaction_reminder(site)


def edit_denial(visit: Visit, targets: list[EditedFile]) -> str | None:
    return edits.reason_to_deny(visit, targets)


def unwired(site: Site, path: str, call: Call) -> list[Finding]:
    return wiring_edits.removed_hooks(site, path, call)


def command_denial(visit: Visit, intents: Intents) -> str | None:
    return verdict.reason_to_deny(visit, intents)


def commit_denial(site: Site, commit: GitCommand, earlier: Sequence[GitCommand], agent: str) -> str | None:
    return commits.reason_to_deny(site, commit, earlier, agent)


def push_denial(site: Site, what: str, call: Call) -> str | None:
    return pushes.reason_to_deny(site, what, call)


def protected_merge(site: Site, lines: Sequence[GitCommand]) -> str | None:
    return pushes.merged_protected_branch(site, lines)


def branch_after(site: Site, line: GitCommand, branch: str | None) -> str | None:
    return pushes.checked_out_after(site, line, branch)


def unreported(site: Site) -> str | None:
    return unhooked_commits.new_violations(site)


def next_action(site: Site) -> str:
    return site.next_action


def objection(site: Site) -> str | None:
    return stop_rule.reason_to_continue(site)
