"""Experiments: what is asked, and the arms that answer it. Internal."""
