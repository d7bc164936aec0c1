"""`dra-core plan`: the claims that manifests lead to, who holds them, and why anything waits."""

import argparse

from dra_core.cli import options, structured
from dra_core.cli.findings import MOST_ROWS
from dra_core.cli.inputs import gather, working
from dra_core.cli.plan_text import add_plan
from dra_core.cli.terminal import Page
from dra_core.simulation.run import Simulation


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_simulation_options(parser, schedule="also play the scheduler, with invented devices")


def execute(args: argparse.Namespace) -> int:
    with working() as progress:
        result = Simulation(gather(args, progress), progress, schedule=args.schedule)
    if args.output == "text":
        page = Page(None if args.all else MOST_ROWS)
        add_plan(page, result)
        page.show()
    else:
        structured.write_result(args.output, result, objects=list(result.objects.values()))
    return 1 if result.refused or result.blocked else 0
