"""`dra-core gates`: the feature gates of a release that bear on this library's decisions."""

import argparse

from dra_core.cli import options, structured
from dra_core.cli.terminal import Cell, Page, Styled
from dra_core.core.gates.features import Gate


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_release_options(parser)
    options.add_output_options(parser, can_shorten=False)


def execute(args: argparse.Namespace) -> int:
    gates = options.gates_from(args)
    if args.output == "text":
        page = Page()
        page.heading(f"Kubernetes {gates.version}")
        page.table(("GATE", "STAGE", "STATE", "REQUIRES"), [_row(gate) for gate in gates.describe()])
        page.show()
    else:
        records = [gate._asdict() | {"requires": list(gate.requires)} for gate in gates.describe()]
        structured.write(args.output, {"kubernetes": gates.version, "gates": records})
    return 0


def _row(gate: Gate) -> tuple[Cell, ...]:
    remark = " (locked)" if gate.locked else "" if gate.enabled == gate.default else " (changed)"
    state = Styled(f"on{remark}", "green") if gate.enabled else Styled(f"off{remark}", "yellow")
    return gate.name, gate.stage, state, ", ".join(gate.requires)
