"""Throw-away certificates for loopback servers and their clients, made with openssl."""

import base64
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

_DIRECTORY = tempfile.TemporaryDirectory(prefix="certificates-")
_NAMES = "subjectAltName=IP:127.0.0.1,DNS:api.test"


class Certificate(NamedTuple):
    crt: Path
    key: Path


@cache
def certificate(name, issuer="ca", *, old=False):
    """`ca` signs itself and the others. An `old` one has no authority key identifier, as in an older cluster."""
    made = Certificate(*(Path(_DIRECTORY.name, f"{name}-{old}.{suffix}") for suffix in ("crt", "key")))
    extensions = ["authorityKeyIdentifier=none" if old else "authorityKeyIdentifier=keyid"]
    command = ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes"]
    command += ["-days", "2", "-subj", f"/CN={name}", "-out", made.crt, "-keyout", made.key]
    if name == issuer:
        extensions += ["basicConstraints=critical,CA:TRUE", "keyUsage=critical,keyCertSign"]
    else:
        authority = certificate(issuer, issuer, old=old)
        command += ["-CA", authority.crt, "-CAkey", authority.key]
        extensions += ["basicConstraints=CA:FALSE", _NAMES]
    subprocess.run([*command, *(f"-addext={text}" for text in extensions)], check=True, capture_output=True)
    return made


def inline(path):
    """A file as the `-data` fields of a kubeconfig hold it."""
    return base64.b64encode(path.read_bytes()).decode()
