"""Plays the chunks of a plan on threads, processes or a cluster. Internal."""
