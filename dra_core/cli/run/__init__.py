"""`dra-core run`: the ResourceClaim controller, on a real cluster or on a SQLite file."""

import argparse
import math

from dra_core.cli.options import add_kubeconfig_options, add_release_options, namespace_name


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the command's options."""
    where = parser.add_argument_group("where to run")
    add_kubeconfig_options(where)
    where.add_argument("--db", metavar="FILE", help="run on this SQLite store instead of a cluster")
    where.add_argument("-n", "--namespace", type=namespace_name, help="look after this namespace only (default: all)")

    how = parser.add_argument_group("how to run")
    add_release_options(how, default="the server's; with --db, the newest known")
    how.add_argument(
        "--concurrent-resource-claim-syncs",
        "--concurrent-resourceclaim-syncs",
        dest="workers",
        type=_workers,
        default=50,
        metavar="N",
        help="how many objects to handle at once (default: 50)",
    )
    how.add_argument("--kube-api-qps", type=_rate, metavar="N", help="the most requests a second (default: no limit)")
    how.add_argument("--dry-run", action="store_true", help="log each write instead of making it")
    how.add_argument(
        "--listen", type=_address, metavar="HOST:PORT", help="serve /healthz, /readyz and /metrics on this address"
    )
    how.add_argument(
        "--log-level", choices=("debug", "info", "warning", "error"), default="info", help="debug logs every write"
    )


def execute(args: argparse.Namespace) -> int:
    """Runs until SIGTERM or SIGINT, and returns the exit status. Raises `DraError` if it cannot start."""
    from dra_core.cli.run.service import serve

    return serve(args)


def _workers(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number of at least 1, got {text!r}")
    return int(text)


def _rate(text: str) -> float:
    try:
        rate = float(text)
    except ValueError:
        rate = math.nan
    if not 0 < rate < math.inf:
        raise argparse.ArgumentTypeError(f"must be a number above 0, got {text!r}")
    return rate


def _address(text: str) -> tuple[str, int]:
    host, _, port = text.rpartition(":")
    if not host or not port.isdecimal() or int(port) > 65535:
        raise argparse.ArgumentTypeError(f"must be HOST:PORT, such as 127.0.0.1:8080 or 0.0.0.0:8080, got {text!r}")
    return host.strip("[]"), int(port)
