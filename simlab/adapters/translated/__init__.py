"""Plays a designer's `CompiledGame`.

Its protocol is the same for all such games, and so is compiled only once. It reaches a game's rules
through the address of one C function, compiled or interpreted.
"""
