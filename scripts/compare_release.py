"""Compare this checkout's behaviour with a release's. It exits 1 if they differ.

    python3 scripts/compare_release.py [--release REV] [--only commands|documents] [TEST PATHS AND PYTEST OPTIONS]

commands: the release's own tests run once on each version, and every activemd command in them must print the same and
end with the same exit code. documents: every contract, checkpoint, handoff and goal that those tests read, and those
in `examples/`, must be read into the same values. What the release did is kept in `build/release-REV/`.
"""

from __future__ import annotations

import argparse
import difflib
import io
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from typing import Any

from environment import BIN, ROOT, prepare

SCRIPTS = Path(__file__).resolve().parent
# These read the source tree, or install the release itself through pre-commit.
NOT_COMPARED = ("tests/test_layers.py", "tests/test_docs.py", "tests/cli/test_pre_commit.py")
# What differs between two runs of one version.
VARYING = (
    (r"/\S*pytest-\d+(/popen-gw\d+)?/[^/\s]+", "<folder>"),
    (r"sig=v1:\S+|SHA256:\S+|ssh-ed25519 \S+", "<key>"),
    (r"\b\d{4}-\d\d-\d\d[ T]\d\d:\d\d(:\d\d)?|\b\d{8}[T-]\d{4,6}\S*", "<time>"),
    (r"\b[0-9a-f]{7,64}\b", "<id>"),
    (r"\b\d+(\.\d+)? ?(s|ms|seconds?|minutes?)\b|\"(when|seconds|duration)\w*\": [\d.]+", "<duration>"),
    (r"(?m)^\d{3,7}$", "<process id>"),
)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--release", default="c4f615a")
    parser.add_argument("--only", choices=["commands", "documents"])
    args, selection = parser.parse_known_args()
    if not (BIN / "pytest").exists():
        prepare()
    folder = ROOT / "build" / f"release-{args.release}"
    source, old = folder / "source", folder / "recorded"
    if not (old / "documents.json").exists():
        archive = subprocess.check_output(["git", "archive", args.release], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(source)
        shutil.rmtree(old, ignore_errors=True)
        record_commands(source, source, old, [])
        record_documents(source, old, old)
    with tempfile.TemporaryDirectory() as scratch:
        new, differing = Path(scratch), 0
        if args.only != "documents":
            differing += record_commands(ROOT, source, new, selection)
            differing += compare("tests", commands_in(old), commands_in(new))
        if args.only != "commands":
            record_documents(ROOT, old, new)
            differing += compare("documents", *(json.loads((f / "documents.json").read_bytes()) for f in (old, new)))
    return bool(differing)


def record_commands(code: Path, release: Path, results: Path, selection: list[str]) -> int:
    """Run the release's tests on the code of one version. Returns pytest's exit code."""
    results.mkdir(exist_ok=True)
    options = ["-q", "-n", "auto", "-p", "recording", *(f"--ignore={path}" for path in NOT_COMPARED)]
    return run_python(code, ["-m", "pytest", *options, *selection], release, results)


def record_documents(code: Path, documents: Path, results: Path) -> None:
    if run_python(code, [str(SCRIPTS / "recording.py"), str(documents)], documents.parent / "source", results):
        sys.exit("the documents could not be read")


def run_python(code: Path, arguments: list[str], folder: Path, results: Path) -> int:
    """Run Python with the packages in `code` importable as `activemd.*`, for the programs that it starts too."""
    with tempfile.TemporaryDirectory() as site:
        Path(site, "activemd").mkdir()
        for marker in code.glob("*/py.typed"):
            Path(site, "activemd", marker.parent.name).symlink_to(marker.parent)
        own = {"PYTHONPATH": f"{site}{os.pathsep}{SCRIPTS}", "PYTHONHASHSEED": "0", "RECORDING_FOLDER": str(results)}
        return subprocess.run([str(BIN / "python"), *arguments], cwd=folder, env=os.environ | own).returncode


def commands_in(results: Path) -> dict[str, Any]:
    tests = (json.loads(file.read_bytes()) for file in results.glob("test-*.json"))
    return {name: [list(map(steady, command)) for command in commands] for name, commands in tests}


def steady(text: str) -> str:
    for pattern, placeholder in VARYING:
        text = re.sub(pattern, placeholder, text)
    return text


def compare(what: str, old: dict[str, Any], new: dict[str, Any]) -> int:
    """Print how the new results differ from the old ones, and return how many do."""
    differing = sorted(name for name in new if old.get(name) != new[name])
    for name in differing:
        sides = (json.dumps(side.get(name), indent=1, ensure_ascii=False).replace("\\n", "\n") for side in (old, new))
        lines = difflib.unified_diff(*(side.splitlines() for side in sides), "release", "checkout", lineterm="")
        print(name, *list(lines)[:40], sep="\n")
    commands = f" with {sum(map(len, new.values())):,} commands" if what == "tests" else ""
    print(f"{len(new):,} {what}{commands}: {len(differing):,} differ")
    return len(differing)


if __name__ == "__main__":
    sys.exit(main())
