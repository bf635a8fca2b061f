"""Reading users' files as people really save them. Internal."""
