"""All that translates code for Numba, or reaches into its internals. Internal."""
