"""Carrying plans out over an `Api`: the cache, the queue and the loop."""
