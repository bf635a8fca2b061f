"""A played game: fallible players on a clock, treasure cards, the final count. Compiled."""
