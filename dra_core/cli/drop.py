"""`dra-core drop`: the fields that a release and its feature gates would drop without a word."""

import argparse

from dra_core.cli import options, structured
from dra_core.cli.findings import MOST_ROWS, add_dropped, add_notes, release_of
from dra_core.cli.inputs import read_paths, working
from dra_core.cli.terminal import Page, Styled, tell
from dra_core.core.gates.drop import drop_disabled_fields
from dra_core.model.meta import describe
from dra_core.simulation.advice import counted, gate_notes, version_warnings, warn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input_options(parser)
    parser.add_argument(
        "--old", metavar="PATH", action="append", default=[], help="the stored objects, whose fields an update keeps"
    )
    options.add_release_options(parser)
    options.add_output_options(parser)


def execute(args: argparse.Namespace) -> int:
    paths, gates = [*args.paths, *args.files], options.gates_from(args)
    if not paths:
        raise options.UsageError("nothing to read: give a file, a directory, or - for standard input")
    if "-" in paths and "-" in args.old:
        raise options.UsageError("standard input can be read only once")
    with working() as progress:
        objects = read_paths(paths, args.namespace, progress)
        stored = {obj.key: obj for obj in read_paths(args.old, args.namespace, progress) if obj.metadata.name}
        results = [drop_disabled_fields(obj, gates, stored.get(obj.key)) for obj in progress("Checking:", objects)]
    for message in version_warnings(objects, gates):
        warn(message)
    if stored and not any(obj.key in stored for obj in objects):
        warn("no object of --old has the kind, namespace and name of one in the input")
    dropped = [(result.object, each) for result in results for each in result.dropped]
    left = [result.object for result in results]

    if args.output == "yaml":
        structured.write_manifests(left)
        for obj, each in dropped:
            tell("dropped", f"{describe(obj)}: {each.path} ({each.gate} is off)")
    elif args.output == "json":
        structured.write("json", {"objects": left, "dropped": structured.dropped_records(dropped)})
    else:
        page = Page(None if args.all else MOST_ROWS)
        add_dropped(page, dropped)
        add_notes(page, list(gate_notes((each.gate for _, each in dropped), gates)))
        page.gap()
        amount = Styled(counted(len(dropped), "field"), "bold red") if dropped else Styled("nothing", "green")
        page.line(f"{release_of(gates)} drops ", amount, f" from {counted(len(objects), 'object')}.")
        page.show()
    return 1 if dropped else 0
