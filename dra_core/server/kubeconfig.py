"""The kubeconfig of a server. It exists only while the server is ready, so a script can wait for it."""

import json
import tempfile
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_NAME = "dra-core"
_CONTEXT = {"current-context": _NAME}


def make_way(path: Path) -> None:
    """Removes an empty file, or what an earlier server left behind. Any other file is never replaced."""
    if not path.parent.is_dir():
        raise FileNotFoundError(f"cannot write the kubeconfig {str(path)!r}: its directory does not exist")
    if not path.exists():
        return
    if not path.is_file():
        raise FileExistsError(f"cannot write the kubeconfig {str(path)!r}: it is not a regular file")
    if (content := path.read_bytes()) and not content.startswith(json.dumps(_CONTEXT)[:-1].encode()):
        raise FileExistsError(f"{str(path)!r} is not a kubeconfig that dra-core wrote: remove it, or name a new file")
    path.unlink()


@contextmanager
def published(path: Path, url: str, authority: str, token: str) -> Iterator[None]:
    cluster = {"server": url, "certificate-authority-data": b64encode(authority.encode()).decode()}
    config = {
        **_CONTEXT,
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": _NAME, "cluster": cluster}],
        "users": [{"name": _NAME, "user": {"token": token}}],
        "contexts": [{"name": _NAME, "context": {"cluster": _NAME, "user": _NAME, "namespace": "default"}}],
    }
    path = path.absolute()
    try:
        with tempfile.TemporaryDirectory(dir=path.parent) as private:
            draft = Path(private) / path.name
            draft.touch(0o600)
            draft.write_text(json.dumps(config) + "\n", encoding="utf-8")
            draft.replace(path)
        yield
    finally:
        with suppress(OSError):
            if token.encode() in path.read_bytes():  # Another server may have taken the path since.
                path.unlink()
