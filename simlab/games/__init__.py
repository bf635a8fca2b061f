"""The built-in games, as plug-ins on top of all else. Internal, but for each game's `view`."""
