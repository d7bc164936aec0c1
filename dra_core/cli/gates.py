"""`dra-core gates`: the feature gates of a release that bear on this library's decisions."""

import argparse

from dra_core.cli import options, structured
from dra_core.cli.terminal import Page, Styled
from dra_core.core.gates.features import FeatureGates, Gate


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("releases", nargs="*", metavar="VERSION", help="a release to list, or two to compare")
    options.add_release_options(parser)
    options.add_output_options(parser, can_shorten=False)


def execute(args: argparse.Namespace) -> int:
    releases = [args.kubernetes] * (args.kubernetes is not None) + args.releases
    if len(releases) > 2:
        raise options.UsageError("give one release to list, or two to compare")
    gates, *other = (
        options.gates_from(argparse.Namespace(**vars(args) | {"kubernetes": x})) for x in releases or [None]
    )
    if other:
        _compare(gates, other[0], args.output)
    elif args.output == "text":
        page = Page()
        page.heading(f"Kubernetes {gates.version}")
        page.table(
            ("GATE", "STAGE", "STATE", "REQUIRES"),
            [(x.name, x.stage, _state(x), ", ".join(x.requires)) for x in gates.describe()],
        )
        page.show()
    else:
        structured.write(args.output, {"kubernetes": gates.version, "gates": list(map(_record, gates.describe()))})
    return 0


def _compare(first: FeatureGates, second: FeatureGates, output: str) -> None:
    before, after = ({gate.name: gate for gate in each.describe()} for each in (first, second))
    changed = [(x, before.get(x), after.get(x)) for x in sorted(before | after) if before.get(x) != after.get(x)]
    if output != "text":
        records = [{"name": name, "from": _record(old), "to": _record(new)} for name, old, new in changed]
        structured.write(output, {"from": first.version, "to": second.version, "gates": records})
        return
    page = Page()
    page.heading(
        f"Kubernetes {first.version} to {second.version}: {len(changed)} of {len(before | after)} gates differ"
    )
    rows = [
        (name, _standing(old), _standing(new), ", ".join(new.requires if new else ())) for name, old, new in changed
    ]
    page.table(("GATE", first.version, second.version, "REQUIRES"), rows)
    page.show()


def _record(gate: Gate | None) -> dict[str, object] | None:
    return gate and gate._asdict() | {"requires": list(gate.requires)}


def _standing(gate: Gate | None) -> Styled:
    return Styled(f"{gate.stage}, {_state(gate).text}", _state(gate).style) if gate else Styled("-", "dim")


def _state(gate: Gate) -> Styled:
    remark = " (locked)" if gate.locked else "" if gate.enabled == gate.default else " (changed)"
    return Styled(f"on{remark}", "green") if gate.enabled else Styled(f"off{remark}", "yellow")
