"""Every decision, as pure functions over immutable objects: no I/O, clock, randomness or logging."""
