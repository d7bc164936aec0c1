"""The life of a claim: its name, its generation, its reservations and its end."""
