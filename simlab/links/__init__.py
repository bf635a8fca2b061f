"""Card lists that are given as links. Internal."""
