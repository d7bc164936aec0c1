"""Finding credentials, renewing them, and keeping them out of messages."""

import json
import os
import subprocess
import sys
import traceback

import pytest

from dra_core import ApiError, MissingExtra, Unavailable
from dra_core.kube import KubeconfigError, KubernetesApi
from tests.support.fake_server import status

SECRET = "s3cr3t"


def token_sent(server, *args):
    with KubernetesApi.from_kubeconfig(*args) as api:
        assert api.release == "v1.34.3"
    return server.seen[-1].token


def test_the_environment_is_read_at_the_call_and_may_list_several_files(server, monkeypatch, tmp_path):
    monkeypatch.setenv("KUBECONFIG", f"{tmp_path / 'absent'}{os.pathsep}{server.kubeconfig}")
    assert token_sent(server) == "Bearer first-secret"


def test_a_context_picks_the_user(server):
    config = json.loads(server.kubeconfig.read_text())
    config["users"].append({"name": "other", "user": {"token": "second"}})
    config["contexts"].append({"name": "other", "context": {"cluster": "fake", "user": "other"}})
    server.kubeconfig.write_text(json.dumps(config))
    assert token_sent(server, server.kubeconfig, "other") == "Bearer second"
    with pytest.raises(KubeconfigError, match="nowhere"):
        KubernetesApi.from_kubeconfig(server.kubeconfig, "nowhere")


def test_an_exec_plugin_gives_the_token(server):
    version = "client.authentication.k8s.io/v1"
    reply = json.dumps({"apiVersion": version, "kind": "ExecCredential", "status": {"token": "from-plugin"}})
    plugin = {"apiVersion": version, "command": sys.executable, "args": ["-c", f"print({reply!r})"]}
    server.write_kubeconfig({"exec": plugin})
    assert token_sent(server, server.kubeconfig) == "Bearer from-plugin"


@pytest.mark.parametrize("moved", [False, True])
def test_a_refused_token_is_read_again_unless_the_file_now_names_another_server(server, client, monkeypatch, moved):
    monkeypatch.setattr("dra_core.kube.session._RELOAD_SECONDS", 0)
    server.write_kubeconfig({"token": "rotated"}, f"{server.url}/other" if moved else None)
    server.answer("/version", status(401, "Unauthorized"), 401)
    if moved:
        with pytest.raises(ApiError, match="Unauthorized"):
            _ = client.release
    else:
        assert client.release == "v1.34.3"
    assert bool(client.credential_error) == moved
    assert [seen.token for seen in server.seen] == ["Bearer first-secret", "Bearer rotated"][: 1 if moved else 2]


def test_in_a_pod_the_service_account_is_used_but_never_in_place_of_a_missing_file(
    control_plane, monkeypatch, tmp_path
):
    (tmp_path / "token").write_text(control_plane.token)
    (tmp_path / "ca.crt").write_bytes((control_plane.dir / "tls.crt").read_bytes())
    (tmp_path / "namespace").write_text("mine")
    monkeypatch.setattr("dra_core.kube.kubeconfig.SERVICE_ACCOUNT", tmp_path)
    monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1")
    monkeypatch.setenv("KUBERNETES_SERVICE_PORT", str(control_plane.port))
    monkeypatch.setenv("HOME", str(tmp_path))
    with pytest.raises(KubeconfigError, match="no-such-kubeconfig"):
        KubernetesApi.from_kubeconfig()
    monkeypatch.delenv("KUBECONFIG")
    with KubernetesApi.from_kubeconfig() as api:
        assert api.get("Namespace", "default").metadata.uid
        assert api.namespace == "mine"


def test_a_certificate_that_the_kubeconfig_does_not_vouch_for_is_refused(control_plane, server):
    server.write_kubeconfig({"token": "any"}, control_plane.url)
    with KubernetesApi.from_kubeconfig(server.kubeconfig) as api, pytest.raises(Unavailable, match="CERTIFICATE"):
        api.list("Pod")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        f"users: [{{name: me, user: {{token: *{SECRET}}}}}]",
        f"users: [{{name: me, user: {{token: {SECRET}",
        f"users: [{{name: me, user: {{token: {SECRET}}}}}]",
        f"current-context: c\ncontexts: [{{name: c, context: {{user: me}}}}]\nusers: [{{name: me, token: {SECRET}}}]",
        "{current-context: c, contexts: [{name: c, context: {cluster: k}}], clusters: [{name: k, cluster: {a: b}}]}",
    ],
)
def test_a_broken_kubeconfig_is_named_and_not_quoted(tmp_path, text):
    path = tmp_path / "config"
    path.write_text(text)
    with pytest.raises(KubeconfigError, match=f"cannot use the kubeconfig {path}") as failure:
        KubernetesApi.from_kubeconfig(path)
    assert SECRET not in "".join(traceback.format_exception(failure.value))


def test_a_token_or_password_that_cannot_be_sent_is_not_quoted(server):
    server.write_kubeconfig({"token": f"{SECRET}\nmore"}, server.url.replace("//", f"//me:{SECRET}@"))
    with KubernetesApi.from_kubeconfig(server.kubeconfig) as api, pytest.raises(Unavailable) as failure:
        api.list("Pod")
    assert SECRET not in repr(api) + "".join(traceback.format_exception(failure.value))


def test_importing_loads_no_extra():
    check = "import sys, dra_core.kube; print(sorted({'kubernetes', 'urllib3', 'yaml'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "[]\n"


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "kubernetes", None)
    with pytest.raises(MissingExtra, match=r"dra-core\[kubernetes\]"):
        KubernetesApi.from_kubeconfig()
