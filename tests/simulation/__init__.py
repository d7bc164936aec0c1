"""A deterministic simulation of controllers under faults. One seed is one run, the same every time."""
