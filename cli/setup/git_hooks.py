"""Checking that git would really call us: the hook scripts, and pre-commit's configuration behind them."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from activemd.cli.hook_shortcut import PROBE_VARIABLE
from activemd.cli.setup.results import Diagnosis
from activemd.policy import pre_commit
from activemd.policy.config_values import as_list, flat_text
from activemd.policy.hosts import HOSTS
from activemd.policy.wording import clip, shell_word, short_list
from activemd.repo import hooks, porcelain, stages
from activemd.repo.git import Git

_EFFECT_IF_MISSING = {
    "pre-commit": "the commit-msg hook judges every commit by itself",
    "commit-msg": "titles are not judged, and no OK trailer can be seen",
    "pre-push": "a commit that skipped the hooks is found only in CI",
}
_DIRECT_CALLS = {
    "commit-msg": 'activemd check --message-file "$1"',
    "pre-commit": "activemd check",
    "pre-push": 'activemd pre-push "$@"',
}
_LEFTHOOK_FILES = ("lefthook.yml", "lefthook.yaml", ".lefthook.yml", ".lefthook.yaml")


class _HookScripts(NamedTuple):
    """The scripts in git's hooks folder. The collections go by hook type, such as `commit-msg`."""

    folder: Path
    texts: dict[str, str]
    direct: set[str]
    """Those that call activemd without pre-commit."""
    configs: dict[str, str]
    """Those that run pre-commit or prek, each with the path of its configuration."""

    def is_wired(self, kind: str) -> bool:
        return kind in self.direct or kind in self.configs


def diagnose(git: Git) -> Iterator[Diagnosis]:
    """Check `core.hooksPath`, then the scripts, then pre-commit's configuration."""
    redirection = porcelain.hooks_path(git)
    if redirection and redirection[0] == "command":
        yield _hooks_path_set_by_shell()
        return
    scripts = _read_scripts(git)
    if redirection and not scripts.direct and not scripts.configs:
        yield _hooks_path_leads_elsewhere(*redirection)
        return
    found = list(_check_scripts(scripts))
    if "commit-msg" not in scripts.direct:
        found += _check_config(git, scripts, scripts_work=all(each.state != "fault" for each in found))
    yield from found


def is_installed(git: Git, kind: str, config: str) -> bool:
    """Whether the hook script of this type runs pre-commit or prek with this configuration."""
    return stages.config_of(stages.read_script(str(hooks.folder(git) / kind)) or "", kind) == config


def _hooks_path_set_by_shell() -> Diagnosis:
    known = (host for host in HOSTS.values() if host.overrides_hooks_path)
    hints = (f"{host.title}'s does, so add `activemd init --host {host.name}`" for host in known)
    fix = "; ".join(["use a shell that does not set it in GIT_CONFIG_*", *hints])
    return Diagnosis("this shell overrides core.hooksPath, which turns the git hooks off", fix)


def _hooks_path_leads_elsewhere(scope: str, folder: str) -> Diagnosis:
    call = f"add `{_DIRECT_CALLS['commit-msg']}` to the commit-msg hook there"
    fix = f"{call}, or run `git config --{scope} --unset core.hooksPath && {stages.INSTALL}`"
    return Diagnosis(f"core.hooksPath sends git to {folder}, where no hook calls activemd", fix)


def _read_scripts(git: Git) -> _HookScripts:
    folder = hooks.folder(git)
    texts = {kind: _read_text(folder / kind) for kind in pre_commit.HOOK_TYPES}
    direct = {kind for kind, text in texts.items() if _calls_us_directly(git, folder, kind, text)}
    configs = {kind: path for kind, text in texts.items() if (path := stages.config_of(text, kind))}
    return _HookScripts(folder, texts, direct, configs)


def _calls_us_directly(git: Git, folder: Path, kind: str, script: str) -> bool:
    """Whether a script calls us by itself, through husky's script of the same name, or through lefthook."""
    texts = [script]
    if script and folder.name == "_":
        texts.append(_read_text(folder.parent / kind))
    if "lefthook" in script:
        configs = (pre_commit.load_yaml(_read_text(git.root / name)) for name in _LEFTHOOK_FILES)
        texts += [repr(config.get(kind)) for config in configs]
    return any(pre_commit.ACTIVEMD_CALL.search(re.sub(r"(?m)^\s*#.*", "", text)) for text in texts)


def _check_scripts(scripts: _HookScripts) -> Iterator[Diagnosis]:
    for kind in scripts.texts:
        if scripts.is_wired(kind):
            yield _check_wired_script(scripts, kind)
        else:
            yield from _missing_script(scripts, kind)
    if scripts.direct and not shutil.which("activemd"):
        yield Diagnosis("the hooks call `activemd`, which is not on PATH", "install it where git can find it")


def _check_wired_script(scripts: _HookScripts, kind: str) -> Diagnosis:
    if not os.access(file := scripts.folder / kind, os.X_OK):
        return Diagnosis(f"the {kind} hook is not executable, so git ignores it", f"chmod +x {shell_word(str(file))}")
    if _cannot_find_pre_commit(scripts.texts[kind]):
        return Diagnosis(f"the {kind} hook cannot find pre-commit", f"install pre-commit, then run `{stages.INSTALL}`")
    if kind == "pre-commit" and {"pre-commit", "commit-msg"} <= scripts.direct:
        fix = "call activemd from the commit-msg hook only"
        return Diagnosis("the pre-commit hook judges before there is a message, so no OK can pass it", fix)
    return Diagnosis(f"the {kind} hook is installed")


def _missing_script(scripts: _HookScripts, kind: str) -> Iterator[Diagnosis]:
    """What it costs that this script does not call us. Direct calls need no pre-commit hook."""
    if kind == "pre-commit" and not scripts.is_wired("commit-msg"):
        yield Diagnosis("no pre-commit hook calls activemd, so no commit is judged", stages.INSTALL)
    elif not (kind == "pre-commit" and scripts.direct):
        fix = f"add `{_DIRECT_CALLS[kind]}` to it" if scripts.direct else stages.INSTALL
        yield Diagnosis(f"no {kind} hook calls activemd: {_EFFECT_IF_MISSING[kind]}", fix, advice=kind != "commit-msg")


def _cannot_find_pre_commit(script: str) -> bool:
    python = re.search(r"(?m)^INSTALL_PYTHON='?(.*?)'?$", script)
    return python is not None and not os.access(python[1], os.X_OK) and not shutil.which("pre-commit")


def _check_config(git: Git, scripts: _HookScripts, scripts_work: bool) -> Iterator[Diagnosis]:
    """Check our entry in pre-commit's configuration. If it and the scripts are in order, make a trial run."""
    path = scripts.configs.get("commit-msg") or next(iter(scripts.configs.values()), pre_commit.PRE_COMMIT_CONFIGS[0])
    text = _read_text(git.root / path)
    config = pre_commit.load_yaml(text)
    runs = _runs_at_commit_msg(config)
    if not runs:
        yield _missing_entry(path, text, config)
        return
    ids, faults = list(runs), list(_entry_faults(path, runs))
    yield from faults or [Diagnosis(f"{path} runs {short_list(ids)}")]
    yield from _config_advice(config, ids)
    if scripts_work and not faults:
        yield _trial_run(git, path, ids[0], prek="prek" in scripts.texts["commit-msg"])


def _runs_at_commit_msg(config: dict[str, object]) -> dict[str, bool]:
    """The ids of our hooks that judge commits, each with whether it runs at the commit-msg stage."""
    ours = [(origin, hook) for origin, hook in pre_commit.our_hooks(config) if hook.get("id") != "activemd-scan"]
    running = {hook.get("id") for origin, hook in ours if pre_commit.runs_at("commit-msg", config, origin, hook)}
    return {name: name in running for name in (flat_text(hook.get("id")) for _, hook in ours)}


def _missing_entry(path: str, text: str, config: dict[str, object]) -> Diagnosis:
    if config:
        return Diagnosis(f"{path} has no activemd entry", "activemd init")
    if text.strip():
        return Diagnosis(f"{path} is not valid YAML", "correct it")
    return Diagnosis(f"{path} is missing", "activemd init")


def _entry_faults(path: str, runs_at_commit_msg: dict[str, bool]) -> Iterator[Diagnosis]:
    for name, runs in runs_at_commit_msg.items():
        if not runs:
            fix = "remove `stages` and `always_run` from its entry"
            yield Diagnosis(f"{path} keeps {name} from the commit-msg stage", fix)
    if skipped := set(runs_at_commit_msg).intersection(map(str.strip, os.environ.get("SKIP", "").split(","))):
        yield Diagnosis(f"SKIP turns {short_list(sorted(skipped))} off in this shell", "unset SKIP")


def _config_advice(config: dict[str, object], ids: list[str]) -> Iterator[Diagnosis]:
    if all(name.startswith("activemd-") for name in ids):
        fix = "use the id `activemd` for all rules"
        yield Diagnosis("only the rules of those hooks are enforced", fix, advice=True)
    if "commit-msg" not in as_list(config.get("default_install_hook_types")):
        text = "a plain `pre-commit install` in another clone leaves commit-msg out"
        yield Diagnosis(text, "activemd init", advice=True)


def _trial_run(git: Git, config: str, hook_id: str, prek: bool) -> Diagnosis:
    """Run our hook through pre-commit or prek with a random token, and see whether it answers with it."""
    command = hooks.framework(prek)
    if command is None:
        return Diagnosis("no trial run was made, since pre-commit is not on PATH", "put it on PATH", advice=True)
    token = os.urandom(8).hex()
    ran = hooks.probe(git, command, config, hook_id, {PROBE_VARIABLE: token})
    if token in ran.output:
        return Diagnosis("a trial run through pre-commit reached activemd")
    said = clip(" ".join(re.sub(r"\.{4,}", " ", ran.output).split()), 300)
    return Diagnosis(f"a trial run did not reach activemd: {said}", f"correct our entry in {config}, or what it names")


def _read_text(file: Path) -> str:
    return file.read_text("utf-8-sig", "replace") if file.is_file() else ""
