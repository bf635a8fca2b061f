"""Translates a designer's `CompiledGame`: its methods for Numba, and its fields to words."""
