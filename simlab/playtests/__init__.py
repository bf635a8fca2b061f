"""Reads and checks records of games that people played. Internal."""
