"""The controllers that `settle` runs beside the claim controller."""
