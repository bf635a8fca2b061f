"""The side of a `CompiledGame` that is the same for all, and so is compiled only once.

It reaches a game's rules through the address of one C function, compiled or interpreted.
"""
