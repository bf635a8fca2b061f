"""Turn games whose state is a record, and whose rules Numba compiles."""
