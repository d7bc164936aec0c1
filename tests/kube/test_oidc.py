"""Renewing an OIDC token, with the fake server as the issuer too."""

import base64
import json
import time

import pytest
import yaml

from dra_core import Unavailable
from dra_core.kube import KubernetesApi
from tests.support.certificates import inline


def jwt(seconds):
    claims = base64.urlsafe_b64encode(json.dumps({"exp": int(time.time()) + seconds}).encode()).decode()
    return f"e30.{claims.rstrip('=')}.signature"


EXPIRED, FRESH = jwt(-60), jwt(3600)
GRANTED = {"access_token": "unused", "token_type": "Bearer", "id_token": FRESH}


@pytest.fixture
def server(server, tmp_path):
    server.fixed["/idp/.well-known/openid-configuration"] = {"token_endpoint": f"{server.url}/idp/token"}
    config = {
        "idp-issuer-url": f"{server.url}/idp",
        "idp-certificate-authority-data": inline(server.authority),
        "client-id": "kubectl",
        "client-secret": "shared",
        "id-token": EXPIRED,
        "refresh-token": tmp_path.name,
    }
    server.write_kubeconfig({"auth-provider": {"name": "oidc", "config": config}})
    return server


def stored(server):
    return yaml.safe_load(server.kubeconfig.read_text())["users"][0]["user"]["auth-provider"]["config"]


def token_sent(server, api=None):
    with api or KubernetesApi.from_kubeconfig(server.kubeconfig) as api:
        assert api.release
    return server.seen[-1].token


@pytest.mark.parametrize("rotates", [True, False])
def test_the_new_tokens_are_saved_for_kubectl_and_for_other_clients(server, tmp_path, rotates):
    server.kubeconfig.chmod(0o600)
    before = stored(server)
    server.answer("/idp/token", GRANTED | ({"refresh_token": "next"} if rotates else {}))
    server.answer("/idp/token", {"error": "invalid_grant"}, 400)
    first, second = (KubernetesApi.from_kubeconfig(server.kubeconfig) for _ in range(2))
    assert token_sent(server, first) == token_sent(server, second) == f"Bearer {FRESH}"
    assert stored(server) == before | {"id-token": FRESH, "refresh-token": "next" if rotates else tmp_path.name}
    (asked,) = server.requests("/idp/token")
    assert asked.body == {"grant_type": "refresh_token", "refresh_token": tmp_path.name}
    assert asked.token == f"Basic {base64.b64encode(b'kubectl:shared').decode()}"
    assert [(path.name, path.stat().st_mode & 0o777) for path in tmp_path.iterdir()] == [("kubeconfig", 0o600)]


def test_an_issuer_may_want_the_client_in_the_form(server):
    server.answer("/idp/token", {"error": "invalid_client"}, 401)
    server.answer("/idp/token", GRANTED)
    assert token_sent(server) == f"Bearer {FRESH}"
    assert server.requests("/idp/token")[1].body["client_secret"] == "shared"


def test_a_refused_renewal_is_an_error_and_changes_nothing(server):
    before = server.kubeconfig.read_text()
    for _ in range(2):
        server.answer("/idp/token", {"error": "invalid_grant"}, 400)
    with pytest.raises(Unavailable, match=r"refresh-token got no id_token \('invalid_grant'\): log in again"):
        token_sent(server)
    assert (server.kubeconfig.read_text(), server.requests("/version")) == (before, [])


def test_no_refresh_token_is_spent_while_kubectl_has_the_file_locked(server, tmp_path, monkeypatch):
    monkeypatch.setattr("dra_core.kube.oidc.LOCK_SECONDS", 0)
    (tmp_path / "kubeconfig.lock").touch()
    with pytest.raises(Unavailable, match=r"kubeconfig\.lock"):
        token_sent(server)
    assert server.seen == []
    assert (tmp_path / "kubeconfig.lock").exists()


def test_tokens_that_cannot_be_saved_are_kept_in_memory(server, monkeypatch, caplog):
    def read_only(_):
        raise PermissionError("read-only")

    monkeypatch.setattr("dra_core.kube.oidc._save", read_only)
    server.answer("/idp/token", GRANTED | {"refresh_token": "next"})
    assert token_sent(server) == token_sent(server) == f"Bearer {FRESH}"
    assert "cannot save the new OIDC tokens" in caplog.text
