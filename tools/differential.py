"""Runs random sequences of writes on a real Kubernetes 1.34.3 and on `Cluster`, and compares the answers.

    python -m tools.differential --sequences 2000 --first-seed 0
    python -m tools.differential --sequences 1 --first-seed 52 --shrink found.yaml

Each seed gives one sequence. Seeds take turns among the families claims, quota, gates and pods.
"""

import argparse
import sys
from collections import defaultdict
from pathlib import Path

import yaml

from tests.differential.compare import Tally, confirmed, differences, recordable, shrink
from tests.differential.real import run_real
from tests.differential.sequences import family, generate
from tests.support.scenario import PlainDumper


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sequences", type=int, default=200, metavar="N")
    parser.add_argument("--first-seed", type=int, default=0, metavar="S")
    parser.add_argument("--shrink", type=Path, metavar="FILE", help="write each difference as a short case, to record")
    options = parser.parse_args()
    if options.sequences < 1:
        parser.error("--sequences must be at least 1")

    seeds = range(options.first_seed, options.first_seed + options.sequences)
    cases = [generate(seed) for seed in seeds]
    real = run_real(cases)
    tallies = defaultdict(Tally)
    for seed, case, outcomes in zip(seeds, cases, real, strict=True):
        tallies[family(seed)].add(case, outcomes)
        tallies["total"].add(case, outcomes)
    for name, tally in sorted(tallies.items()):
        print(f"{name:7}{tally}", flush=True)

    suspects = differences(cases, real)
    found = confirmed(suspects)
    seed_of = {case["name"]: seed for seed, case in zip(seeds, cases, strict=True)}
    for case, difference in suspects:
        print(difference.describe(case) if (case, difference) in found else f"{case['name']} differed only once")
        print(f"    replay: python -m tools.differential --sequences 1 --first-seed {seed_of[case['name']]}")
    print(f"{len(found)} differences, and {len(suspects) - len(found)} that did not repeat")
    if options.shrink and found:
        short = [recordable(shrink(case, difference), difference) for case, difference in found]
        options.shrink.write_text(yaml.dump_all(short, Dumper=PlainDumper, sort_keys=False, default_flow_style=None))
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
