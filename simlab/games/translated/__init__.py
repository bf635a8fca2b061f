"""A designer's `CompiledGame`: its methods are translated for Numba, and its fields to words."""
