"""`dra-core plan`: the claims that manifests lead to, who holds them, and why anything waits."""

import argparse

from dra_core.cli import options, structured
from dra_core.cli.findings import MOST_ROWS
from dra_core.cli.inputs import simulate, working
from dra_core.cli.plan_text import add_plan
from dra_core.cli.terminal import Page


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_simulation_options(
        parser, schedule="also play the scheduler, on the input's ResourceSlices or else on invented devices"
    )


def execute(args: argparse.Namespace) -> int:
    with working() as progress:
        result = simulate(args, progress)
    if args.output == "text":
        page = Page(None if args.all else MOST_ROWS)
        add_plan(page, result)
        page.show()
    else:
        structured.write_result(args.output, result, objects=list(result.objects.values()))
    return int(result.failed)
