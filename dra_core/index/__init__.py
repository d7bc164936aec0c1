"""The indexed `View` that a cluster or a controller keeps, on maps that forks share."""
