"""The wiring: the files that make git, CI and the editors call us, and our own entries in them."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from itertools import filterfalse
from typing import TYPE_CHECKING

from activemd.policy import pre_commit
from activemd.policy.config_values import as_list, as_mapping, flat_text
from activemd.policy.host_record import Host
from activemd.policy.hosts import EVERY_TOOL, HOSTS, SHARED_INSTRUCTION_FILES
from activemd.policy.text import decode
from activemd.policy.tree import EXECUTABLE, LINK, Tree

if TYPE_CHECKING:
    from activemd.policy.change import Change, FileChange

_HOST_BY_SETTINGS = {host.settings_path: host for host in HOSTS.values()}
_SCRIPTS = r"\.?lefthook\.ya?ml|\.gitlab-ci\.yml|(\.husky|\.githooks|\.github/workflows)/[^/]+"
# Our calls in these are guarded too. But nothing tells our job from the rest, so adding one is ordinary work.
_OTHER_CI_FILES = (
    r"(\.?azure-pipelines|bitbucket-pipelines|\.circleci/config|\.buildkite/[^/]+)\.ya?ml|Jenkinsfile"
    r"|\.(gitea|forgejo)/workflows/[^/]+"
)
_WORKFLOW = r"\.(?:github|gitea|forgejo)/workflows/"
_OUR_ACTION = r"(?i)((?:https://[\w.:-]+/)?[\w.-]+/activemd)@\S+"
_STAGES = (*pre_commit.HOOK_TYPES, "manual")
_HOOK_FOLDERS = (".githooks/", ".husky/")
_INSTRUCTION_FILES = {
    *SHARED_INSTRUCTION_FILES,
    *(path for host in HOSTS.values() for path in (host.import_file, *host.other_instruction_files) if path),
}
_HOST_FOLDERS = {folder for host in HOSTS.values() for folder in host.folders}
_INSTRUCTIONS_IN_HOST_FOLDER = r"(rules|commands|prompts|skills)/.+"
_MATCHER = ", matcher: "
_PLAIN_FILE = "100644"
_COSMETIC_KEYS = ("name", "description", "verbose", "require_serial", "priority")


def is_wiring(path: str) -> bool:
    """Whether the path is a hook runner's configuration, a host's settings, a hook script or a CI job."""
    is_named = path in pre_commit.RUNNER_CONFIGS or path in _HOST_BY_SETTINGS
    may_match = path.startswith(".") or "/" not in path
    return is_named or (may_match and bool(re.fullmatch(f"{_SCRIPTS}|{_OTHER_CI_FILES}", path)))


def is_setup(path: str) -> bool:
    """Whether the path is wiring or an agent's instruction file. The commit that adds the contract may add these."""
    folder, _, inside = path.partition("/")
    in_host_folder = folder in _HOST_FOLDERS and bool(re.fullmatch(_INSTRUCTIONS_IN_HOST_FOLDER, inside))
    return (is_wiring(path) and not re.fullmatch(_OTHER_CI_FILES, path)) or path in _INSTRUCTION_FILES or in_host_folder


def first_wired(change: Change) -> frozenset[str]:
    """The setup files that this change connects to us, or brings up to date, and changes in no other way."""
    connected = (path for path in newly_connected(change) if _gains_only_ours(change, change.by_path[path]))
    return frozenset(connected).union(file.path for file in change.work if _is_only_updated(change, file))


def newly_connected(change: Change) -> frozenset[str]:
    """The wiring files that gain their first entry of ours, and the instruction files that change along with them."""
    paths = [file.path for file in change.work if file.new and is_setup(file.path)]
    wired = {path for path in paths if is_wiring(path) and _is_connected_now(change, path)}
    return frozenset(wired.union(filterfalse(is_wiring, paths)) if wired else ())


def changed_entries(change: Change, file: FileChange) -> tuple[frozenset[str], frozenset[str]]:
    """Our entries that a wiring file stood for before the change, and those that it stands for after it."""
    if not (file.old or _hidden_config(change, file)):
        return frozenset(), frozenset()
    moved_to = file.moved_to or ""
    folder = re.match(_WORKFLOW, file.path)
    is_renamed = folder and re.fullmatch(rf"{re.escape(folder[0])}[^/]+\.ya?ml", moved_to)
    # pre-commit does not read the file under its other extension.
    is_lost = file.path == pre_commit.PRE_COMMIT_CONFIGS[0] and not change.after.entry(pre_commit.PREK_CONFIG)
    after = (_own_entries if is_lost else our_entries)(change.after, moved_to if is_renamed else file.path)
    return our_entries(change.before, file.path), after


def lost_entries(before: frozenset[str], after: frozenset[str]) -> frozenset[str]:
    """The entries that are gone. A host's hook that now runs for every tool has not lost its matcher's tools."""
    return frozenset(entry for entry in before - after if entry.rpartition(_MATCHER)[0] not in after)


def our_entries(tree: Tree, path: str) -> frozenset[str]:
    """One line for each thing in a wiring file that makes us run. A file that cannot be parsed runs nothing.

    Where a runner's configuration does not exist, they are those of the one that prek reads in its place.
    """
    if path in pre_commit.RUNNER_CONFIGS:
        path = _first_existing(tree, (path, *pre_commit.RUNNER_CONFIGS)) or path
    return _own_entries(tree, path)


def _own_entries(tree: Tree, path: str) -> frozenset[str]:
    text, entry = _text(tree, path), tree.entry(path)
    # An escape of YAML or JSON could spell our name.
    if ("activemd" not in text and "\\" not in text) or (entry and entry.mode == LINK):
        return frozenset()
    if path in pre_commit.RUNNER_CONFIGS:
        return frozenset(_pre_commit_entries(pre_commit.load_config(path, text)))
    if host := _HOST_BY_SETTINGS.get(path):
        return frozenset(_plugin_entries(text) if host.plugin else _host_entries(host, text))
    calls = frozenset(_script_entries(text)).union(_action_entries(text) if re.match(_WORKFLOW, path) else ())
    is_runnable = path.startswith(_HOOK_FOLDERS) and (
        (entry and entry.mode == EXECUTABLE) or _needs_no_run_bit(tree, path)
    )
    return calls | {"the script is executable"} if calls and is_runnable else calls


def _hidden_config(change: Change, file: FileChange) -> str | None:
    """The runner's configuration that prek read until this new one took its place."""
    order = pre_commit.RUNNER_CONFIGS
    was_read = _first_existing(change.before, order) if file.path in order and not file.old else None
    return was_read if was_read and order.index(file.path) < order.index(was_read) else None


def _first_existing(tree: Tree, paths: Iterable[str]) -> str | None:
    return next((path for path in paths if (entry := tree.entry(path)) and not entry.is_folder), None)


def _needs_no_run_bit(tree: Tree, path: str) -> bool:
    """Whether husky 9 or later runs the script. It hands it to `sh`, where earlier versions let git run it."""
    version = path.startswith(".husky/") and re.search(
        r'"husky"\s*:\s*"[\^~>=v ]*(\d{1,4})', _text(tree, "package.json")
    )
    return int(version[1]) >= 9 if version else False


def _is_connected_now(change: Change, path: str) -> bool:
    """Whether the file calls us after the change and did not before, by itself or through pre-commit."""
    before, after = change.before, change.after
    if _own_entries(after, path):
        return not _own_entries(before, path)
    ran, runs = (re.search(pre_commit.RUNNER_CALL, _text(tree, path)) for tree in (before, after))
    return bool(runs and not ran) and any(_own_entries(after, config) for config in pre_commit.RUNNER_CONFIGS)


def _gains_only_ours(change: Change, file: FileChange) -> bool:
    from activemd.policy import first_wiring

    was, now = file.old.mode if file.old else _PLAIN_FILE, file.new.mode if file.new else ""
    gains_run_bit = (was, now) == (_PLAIN_FILE, EXECUTABLE) and (not file.old or file.path.startswith(_HOOK_FOLDERS))
    if now == LINK or not (was == now or gains_run_bit):
        return False
    hidden = _hidden_config(change, file)
    if hidden and pre_commit.other_ids(pre_commit.load_config(hidden, _text(change.before, hidden))):
        return False
    adds_only = first_wiring.adds_only_our_wiring if is_wiring(file.path) else first_wiring.adds_only_our_instructions
    before, after = _text(change.before, file.path), _text(change.after, file.path)
    # A job may install us from where the runner's entry says, though that repository has another name.
    for name in _our_repository_names(change.after) if "git+" in after else ():
        before, after = (re.sub(rf"(git\+\S*/){re.escape(name)}@", r"\1activemd@", text) for text in (before, after))
    return adds_only(file.path, before, after)


def _is_only_updated(change: Change, file: FileChange) -> bool:
    host = _HOST_BY_SETTINGS.get(file.path)
    if not (host and not host.plugin and file.old and file.new and file.old.mode == file.new.mode):
        return False
    from activemd.policy import first_wiring

    before, after = changed_entries(change, file)
    is_kept = bool(before) and not lost_entries(before, after)
    texts = (_text(tree, file.path) for tree in (change.before, change.after))
    return is_kept and first_wiring.changes_only_our_hooks(*texts)


def _our_repository_names(tree: Tree) -> set[str]:
    configs = (pre_commit.load_config(path, _text(tree, path)) for path in pre_commit.RUNNER_CONFIGS)
    urls = {url for config in configs for url, _ in pre_commit.our_hooks(config)}
    return {re.split("[/:]", url)[-1] for url in urls - {"local"}}


def _pre_commit_entries(config: dict[str, object]) -> Iterator[str]:
    skipped = as_list(as_mapping(config.get("ci")).get("skip"))
    installed = as_list(config.get("default_install_hook_types", ["pre-commit"]))
    for repository, hook in pre_commit.our_hooks(config):
        options = {key: value for key, value in hook.items() if key not in (*_COSMETIC_KEYS, "stages")}
        if options.get("files") == pre_commit.MESSAGE_FILTER and hook.get("always_run", repository != "local") is True:
            del options["files"]
        entry = f"{_described(options)} from {repository}" + (" (in ci.skip)" if hook.get("id") in skipped else "")
        yield from (
            f"at {stage}: {entry}" for stage in _STAGES if pre_commit.has_stage(stage, config, repository, hook)
        )
        yield from (f"default_install_hook_types: {kind}" for kind in installed if kind in pre_commit.HOOK_TYPES)


def _host_entries(host: Host, text: str) -> Iterator[str]:
    from activemd.policy import host_settings

    try:
        settings = as_mapping(json.loads(host_settings.without_comments(text)))
    except (ValueError, RecursionError):
        return
    switches = host_settings.hook_switches(settings)
    if any(settings.get(key, value) != value for key, value in host.required_settings.items()):
        return
    for event, groups in as_mapping(settings.get("hooks")).items():
        for hook in host_settings.our_hooks(groups):
            if not switches.stop(hook.command):
                options = {key: value for key, value in hook.options.items() if value} | {"command": hook.bare_command}
                matcher = options.pop("matcher", "*")
                sees_all = matcher == "*" or (matcher == EVERY_TOOL and host.events.get(event) in ("before", "after"))
                yield f"{event}: {_described(options)}" + ("" if sees_all else f"{_MATCHER}{flat_text(matcher)}")
                yield from (f"{key}: {settings[key]}" for key in host.required_settings if key in settings)


def _plugin_entries(text: str) -> Iterator[str]:
    """One entry for all of a plugin's code, since any line of it can keep the others from running."""
    from activemd.policy import first_wiring

    code = re.sub(r"(?m)^[ \t]*//.*", "", text)
    if pre_commit.ACTIVEMD_CALL.search(code):
        yield f"the plugin's code, with the digest {first_wiring.digest(code)}"


def _script_entries(text: str) -> Iterator[str]:
    calls = (line.strip() for line in text.splitlines() if pre_commit.ACTIVEMD_CALL.search(line))
    return (call for call in calls if not re.match(r"#|//|(- )?(name|displayName|label):|stage\s*\(.*\)\s*{$", call))


def _action_entries(text: str) -> Iterator[str]:
    """The steps of a workflow that use our action, without its version."""
    jobs = as_mapping(pre_commit.load_yaml(text).get("jobs")) if "activemd@" in text.lower() else {}
    # Aliases may repeat one job very often, so each is read once.
    for job in {id(job): job for job in jobs.values()}.values():
        for step in map(as_mapping, as_list(as_mapping(job).get("steps"))):
            if action := re.fullmatch(_OUR_ACTION, flat_text(step.get("uses"))):
                inputs = {key: value for key, value in as_mapping(step.get("with")).items() if key != "python"}
                switches = {key: step[key] for key in ("if", "continue-on-error") if key in step}
                yield _described({"uses": action[1]} | inputs | switches)


def _described(options: dict[str, object]) -> str:
    """The options as one line. It goes one level into a mapping, such as prek's `env` or `files = {glob = ...}`."""
    flat = {key: value for key, value in options.items() if not isinstance(value, dict)}
    flat |= {f"{key}.{name}": each for key, value in options.items() for name, each in as_mapping(value).items()}
    return ", ".join(sorted(f"{key}: {flat_text(value)}" for key, value in flat.items()))


def _text(tree: Tree, path: str) -> str:
    decoded = decode(tree.read(path) or b"")
    return decoded.text if decoded else ""
