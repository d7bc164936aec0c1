"""The `Api` of a real Kubernetes cluster. Connecting needs the `kubernetes` extra; importing this does not."""

from dra_core.kube.api import KubernetesApi
from dra_core.kube.kubeconfig import KubeconfigError

__all__ = ["KubeconfigError", "KubernetesApi"]
