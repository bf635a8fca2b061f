"""A person against the bots, in the terminal."""
