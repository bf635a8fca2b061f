"""The history of a design: a list of its runs, and what differs between two. Internal."""
