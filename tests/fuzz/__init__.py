"""Seeded fuzzing of everything that takes a user's input. `python -m tools.fuzz --seconds N` makes a long run."""
