"""Reading manifests from text, files and directories, as kubectl reads them."""

from dra_core.manifests.load import load_manifests

__all__ = ["load_manifests"]
