"""Plans the CI job that `init --ci` writes: a workflow for GitHub Actions, or a job in `.gitlab-ci.yml`."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Iterator
from functools import partial
from importlib import resources

import yaml

from activemd.cli import output
from activemd.cli.setup.ci_commands import UNKNOWN_SOURCE, JobCommands
from activemd.cli.setup.results import Diagnosis, PlannedFile
from activemd.engine.authority.trunks import trunk_patterns
from activemd.policy.config_values import as_list, as_mapping
from activemd.policy.contract import Settings
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.text import Decoded, decode
from activemd.repo import refs
from activemd.repo.git import Git
from activemd.repo.worktree import DiskTree

_WORKFLOW, _PIPELINE = ".github/workflows/activemd.yml", ".gitlab-ci.yml"
_AUDITS = re.compile(r"(?m)^(?![ \t-]*name:)[^#\n]*(?:\bactivemd audit\b|uses: *\S+/activemd@)")
_ON_REQUESTS = '$CI_PIPELINE_SOURCE == "merge_request_event"'
_NAME_THE_SOURCE = f"replace {UNKNOWN_SOURCE} in it with git+URL@COMMIT, where CI can fetch activemd"
_NO_SOURCE = f"The job cannot run yet. Before you commit, {_NAME_THE_SOURCE}."


def planned_job(git: Git, provider: str, settings: Settings, commands: JobCommands) -> Iterator[PlannedFile]:
    """The file with the job, unless the provider has a job of ours already."""
    plan = _github if provider == "github" else _gitlab
    notes = (_NO_SOURCE,) if UNKNOWN_SOURCE in commands.install else ()
    return (file._replace(notes=notes) for file in plan(git, _other_trunks(settings), commands))


def diagnose(git: Git) -> Iterator[Diagnosis]:
    """Advice for a job that still has the placeholder which `init` wrote."""
    for path in (_WORKFLOW, _PIPELINE):
        if f"pip install {UNKNOWN_SOURCE}".encode() in (DiskTree(git.root).read(path) or b""):
            yield Diagnosis(f"the CI job in {path} cannot install activemd", _NAME_THE_SOURCE, advice=True)


def _github(git: Git, trunks: list[str], commands: JobCommands) -> Iterator[PlannedFile]:
    disk, folder = DiskTree(git.root), posixpath.dirname(_WORKFLOW)
    workflows = (disk.read(f"{folder}/{name}") for name in disk.names(folder) if name.endswith((".yml", ".yaml")))
    if any(_AUDITS.search(data.decode(errors="replace")) for data in workflows if data):
        return
    if disk.entry(_WORKFLOW):
        output.say(f"Left {_WORKFLOW} as it is, though it has no step `activemd audit`.")
        return
    default = refs.default_branch(git)
    names = dict.fromkeys([default.name if default else refs.current_branch(git) or "main", *trunks])
    # In GitHub's filters a single star stops at a slash, and `+` and `!` are operators.
    branches = ", ".join(_scalar(re.sub(r"([+!])", r"\\\1", name).replace("*", "**"), r"\w./-") for name in names)
    yield PlannedFile(_WORKFLOW, _filled("github", commands, branches=branches).encode(), "the CI job")


def _gitlab(git: Git, trunks: list[str], commands: JobCommands) -> Iterator[PlannedFile]:
    file, update = git.root / _PIPELINE, partial(_with_job, trunks=trunks, commands=commands)
    before = file.read_bytes() if file.exists() else None
    if (after := update(before)) != before:
        yield PlannedFile(_PIPELINE, after, "the CI job", update)


def _with_job(data: bytes | None, trunks: list[str], commands: JobCommands) -> bytes:
    """A GitLab pipeline with our job at its end, unless it has one. Raises CannotJudge if that is unsafe."""
    decoded = decode(data) if data else Decoded("")
    if decoded is None:
        raise _cannot_edit("it is not text")
    text, line_end = decoded.text, "\r\n" if "\r\n" in decoded.text else "\n"
    text += line_end if text and not text.endswith("\n") else ""
    pipeline = _read_pipeline(text)
    if data and ("activemd" in pipeline or _AUDITS.search(text)):
        return data
    rules = "\n".join(f"    - if: {condition}" for condition in _conditions(pipeline, trunks))
    job = _filled("gitlab", commands, stage=_scalar(_stage(pipeline)), rules=rules)
    text += (f"\n{job}" if text else job).replace("\n", line_end)
    if _read_pipeline(text, is_edited=True) != pipeline | _read_pipeline(job):
        raise _cannot_edit("its layout is not one that we can add to safely")
    return decoded.encode(text)


def _conditions(pipeline: dict[str, object], trunks: list[str]) -> list[str]:
    """When the job runs. It must not be alone in a request's pipeline, which would then decide about merging."""
    if "rules" in as_mapping(pipeline.get("workflow")):
        return [_ON_REQUESTS, "$CI_COMMIT_BRANCH"]
    if (_jobs(pipeline) or "include" in pipeline) and not re.search("(?i)merge_?request", str(pipeline)):
        return ["$CI_COMMIT_BRANCH"]
    patterns = (".*".join(map(re.escape, name.split("*"))).replace("/", r"\/") for name in trunks)
    others = (_scalar(f"$CI_COMMIT_BRANCH =~ /^{pattern}$/") for pattern in patterns)
    return [_ON_REQUESTS, "$CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH", *others]


def _stage(pipeline: dict[str, object]) -> str:
    """A stage that the pipeline has. An included file may name the stages, and then only `.pre` is certain."""
    stages = as_list(pipeline.get("stages"))
    if not stages and "include" not in pipeline:
        return "test"
    known = [each for each in stages or [job.get("stage") for job in _jobs(pipeline)] if isinstance(each, str)]
    return "test" if "test" in known else next((each for each in known if not each.startswith(".")), ".pre")


def _jobs(pipeline: dict[str, object]) -> list[dict[str, object]]:
    visible = (as_mapping(value) for name, value in pipeline.items() if not name.startswith("."))
    return [job for job in visible if job.keys() & {"script", "run", "trigger", "extends", "<<"}]


def _read_pipeline(text: str, is_edited: bool = False) -> dict[str, object]:
    """The last document of the file, after any `spec` header. Values stay text, so `!reference` is no obstacle."""
    try:
        last = [None, *yaml.load_all(text, yaml.BaseLoader)][-1] or {}
    except yaml.YAMLError as error:
        if is_edited:
            return {}
        mark = getattr(error, "problem_mark", None)
        raise _cannot_edit(
            f"it is not valid YAML: {getattr(error, 'problem', error)}", mark and mark.line + 1
        ) from None
    if not isinstance(last, dict):
        raise _cannot_edit("it is not a block of keys")
    return last


def _other_trunks(settings: Settings) -> list[str]:
    """The trunks beside the default branch, with `*` as the only wildcard. They may cover more than the setting."""
    named = trunk_patterns(settings)
    wanted = [pattern for pattern in named if not pattern.startswith("!")] or (["*"] if named else [])
    return [re.sub(r"[*?\[].*|(?<=/)$", "*", pattern, count=1) for pattern in wanted]


def _filled(provider: str, commands: JobCommands, **values: str) -> str:
    template = (resources.files("activemd.cli.setup") / "templates" / f"ci.{provider}.yml").read_text("utf-8")
    return template.format(install=_scalar(commands.install), audit=_scalar(commands.audit), **values)


def _scalar(text: str, plain: str = r"\w ./+@:=~^$*\\-") -> str:
    """A text as a YAML value. It is quoted unless it has only `plain` characters and reads back as itself."""
    is_plain = re.fullmatch(rf"(?a)[\w$.][{plain}]*(?<![: ])", text) and ": " not in text
    return text if is_plain and yaml.safe_load(text) == text else json.dumps(text)


def _cannot_edit(why: str, line: int | None = None) -> CannotJudge:
    fix = "correct it and run `activemd init --ci gitlab` again, or add the job from activemd's docs/ci.md by hand"
    return CannotJudge(Problem(f"the file was left as it is, because {why}", fix, Source(_PIPELINE, line or 0)))
