"""The part of a workload that the readers check."""

from dra_core.core.workloads.spec import SPEC_PATHS, PodMaker, pod_maker

__all__ = ["SPEC_PATHS", "PodMaker", "pod_maker"]
