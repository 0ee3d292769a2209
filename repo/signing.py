"""SSH signatures, made and verified by `ssh-keygen -Y`."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from activemd.policy.errors import CannotJudge, Problem
from activemd.repo.git import Git

_NAMESPACE = "activemd-ok"
_FORMAT = "v1:"


def sign(git: Git, statement: bytes, approvers: Sequence[str], key: str | None) -> str:
    """Sign a statement with `key`, or else with the first approver's key that this person holds."""
    with tempfile.TemporaryDirectory(prefix="activemd-") as folder:
        chosen = key or next(_available_keys(git, approvers, Path(folder)), None)
        if chosen is None:
            message = "no approver's key is in ssh-agent, in ~/.ssh or in git's user.signingKey"
            raise CannotJudge(Problem(message, "name your private key with --key FILE, or load it with ssh-add"))
        # From a file, so that standard input and error stay free for a passphrase, a PIN or a touch.
        file = Path(folder, "statement")
        file.write_bytes(statement)
        command = [_ssh_keygen(), "-q", "-Y", "sign", "-n", _NAMESPACE, "-f", os.path.expanduser(chosen), str(file)]
        if subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode:
            raise CannotJudge(Problem(f"ssh-keygen could not sign with {chosen}", "name a usable key with --key FILE"))
        signature = _FORMAT + "".join(Path(folder, "statement.sig").read_text("ascii").split("\n")[1:-2])
    if signer(statement, signature, approvers) is None:
        raise CannotJudge(Problem(f"{chosen} is not the key of an approver in force", "sign with an approver's key"))
    return signature


def signer(statement: bytes, signature: str, approvers: Sequence[str]) -> str | None:
    """The name of the approver who signed exactly this statement, or None."""
    if not signature.startswith(_FORMAT):
        return None
    with tempfile.TemporaryDirectory(prefix="activemd-") as folder:
        signers, armoured = Path(folder, "signers"), Path(folder, "signature")
        signers.write_text("".join(f"approver {_without_comment(key)}\n" for key in approvers), "utf-8")
        body = signature.removeprefix(_FORMAT)
        armoured.write_text(f"-----BEGIN SSH SIGNATURE-----\n{body}\n-----END SSH SIGNATURE-----\n", "ascii", "replace")
        command = [_ssh_keygen(), "-Y", "verify", "-n", _NAMESPACE, "-I", "approver", "-f", signers, "-s", armoured]
        done = subprocess.run(list(map(str, command)), input=statement, capture_output=True, check=False)
    if done.returncode:
        return None
    fingerprint = done.stdout.decode(errors="replace").split()[-1]
    comments = (" ".join(key.split()[2:]) for key in approvers if _fingerprint(key) == fingerprint)
    return next(comments, "") or fingerprint


def _ssh_keygen() -> str:
    program = shutil.which("ssh-keygen")
    if program is None:
        message = "`Override: signed` needs ssh-keygen, which is not on PATH"
        raise CannotJudge(Problem(message, "install the OpenSSH client, version 8.2 or newer"))
    return program


def _without_comment(key: str) -> str:
    return " ".join(key.split()[:2])


def _fingerprint(key: str) -> str:
    import base64
    import hashlib

    try:
        digest = hashlib.sha256(base64.b64decode(key.split()[1])).digest()
    except (ValueError, IndexError):
        return ""
    return "SHA256:" + base64.b64encode(digest).decode().rstrip("=")


def _available_keys(git: Git, approvers: Sequence[str], scratch: Path) -> Iterator[str]:
    """The key files for `ssh-keygen -f` that belong to an approver. For a public key it asks ssh-agent to sign."""
    from activemd.repo.porcelain import signing_key

    wanted = set(map(_without_comment, approvers))
    if shutil.which("ssh-add"):
        loaded = subprocess.run(["ssh-add", "-L"], capture_output=True, check=False).stdout.decode(errors="replace")
        for key in wanted.intersection(map(_without_comment, loaded.splitlines())):
            (scratch / "agent.pub").write_text(f"{key}\n", "ascii")
            yield str(scratch / "agent.pub")
    configured = signing_key(git)
    for public in (Path(configured.removesuffix(".pub") + ".pub"), *sorted(Path.home().glob(".ssh/*.pub"))):
        private = public.with_suffix("")
        if (
            os.path.isfile(public)
            and private.is_file()
            and _without_comment(public.read_text("utf-8", "replace")) in wanted
        ):
            yield str(private)
