"""From a seed to a sequence in the case format."""

from tests.differential import claims, gates, pods, quota
from tests.differential.draft import Draft

FAMILIES = ("claims", "quota", "gates", "pods")


def family(seed):
    return FAMILIES[seed % len(FAMILIES)]


def generate(seed):
    """The choices follow what the library accepts, so a seed keeps its sequence for as long as the rules stay."""
    draft, name = Draft(seed), f"{family(seed)}-{seed}"
    if family(seed) == "gates":
        gates.sequence(draft, name, seed)
    else:
        {"claims": claims, "quota": quota, "pods": pods}[family(seed)].sequence(draft, name)
    return draft.case
