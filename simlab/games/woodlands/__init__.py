"""Woodlands, a timed tile puzzle. `view` is what policies import."""
