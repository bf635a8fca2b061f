"""Presents each kind of game to the runner and the studies, and finds games by name. Internal."""
