"""Feature gates, and the fields that a disabled one drops."""
