"""The game protocol, the registry and the built-in games. Internal, but for each game's `view`."""
