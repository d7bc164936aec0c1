"""The embedded API server, with its controllers, over any `Store`."""
