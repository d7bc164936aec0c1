"""Runs sequences on both sides, believes a difference only if it repeats, and shrinks it to a case."""

import re
from collections import Counter
from dataclasses import dataclass, field

from tests.differential.outcomes import first_difference, localised, run_library
from tests.differential.real import run_real
from tests.support.scenario import LibraryTarget, checked_steps


@dataclass
class Tally:
    """How deep the sequences went, by the real server's answers."""

    sequences: int = 0
    steps: int = 0
    codes: Counter = field(default_factory=Counter)
    fields: set = field(default_factory=set)

    def add(self, case, outcomes):
        self.sequences += 1
        self.steps += len(case["steps"])
        for step, outcome in zip(checked_steps(case), outcomes, strict=True):
            if not {"get", "settle"} & step.keys():
                self.codes[outcome.get("code", 200)] += 1
                self.fields.update(re.sub(r"\[[^]]+\]", "[]", path) for path in outcome.get("fields", ()))

    @property
    def accepted(self):
        return self.codes[200] / self.codes.total()

    def __str__(self):
        refusals = ", ".join(f"{code}: {count}" for code, count in sorted(self.codes.items()) if code != 200)
        return (
            f"{self.sequences} sequences, {self.steps} steps, {self.codes.total()} writes, "
            f"{self.accepted:.0%} accepted ({refusals}), {len(self.fields)} distinct fields refused"
        )


def differences(cases, real, make_target=LibraryTarget):
    """Each case that differs, cut after the step at which it does, with that difference."""
    found = [first_difference(theirs, run_library(case, make_target)) for case, theirs in zip(cases, real, strict=True)]
    return [(_cut(case, each.index), each) for case, each in zip(cases, found, strict=True) if each]


def _cut(case, index):
    position = [i for i, step in enumerate(case["steps"]) if "gates" not in step][index]
    return {**case, "steps": case["steps"][: position + 1]}


def confirmed(suspects, make_target=LibraryTarget):
    """Those that differ in the same way on a new control plane. A slow controller can cause a difference once."""
    cases = [case for case, _ in suspects]
    again = differences(cases, run_real(cases), make_target)
    return [suspect for suspect in suspects if suspect in again]


def shrink(case, difference, make_target=LibraryTarget):
    """A shorter case with the same difference at its last step, ready for `scenario record`.

    A real run takes seconds however many cases it has, so each round tries many at once: first the case without each
    single step, then without the first one, two, three... of the steps that could go.
    """

    def still_differ(removals):
        cases = [{**case, "steps": [s for i, s in enumerate(case["steps"]) if i not in gone]} for gone in removals]
        found = differences(cases, run_real(cases), make_target)
        alike = [cut for cut, each in found if each[1:] == difference[1:]]
        return [gone for gone, candidate in zip(removals, cases, strict=True) if candidate in alike]

    removable = [i for i, step in enumerate(case["steps"][:-1]) if "gates" not in step]
    spare = [i for (i,) in still_differ([(i,) for i in removable])][::-1]
    gone = max(still_differ([spare[:n] for n in range(1, len(spare) + 1)]), key=len, default=())
    return {**case, "steps": [step for i, step in enumerate(case["steps"]) if i not in gone]}


def recordable(case, difference):
    """Observes only the field that differs, since a real server adds others that the library does not model."""
    *setup, last = ({key: value for key, value in step.items() if key != "observe"} for step in case["steps"])
    if difference.path not in ("", "fields", "message") and "settle" not in last:
        last["observe"] = [difference.path]
    return localised({**case, "about": "", "steps": [*setup, last]}, case["name"])
