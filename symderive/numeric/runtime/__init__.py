"""The routines that generated code calls.

Each generated module gets a copy of the definitions that it needs, so these files import only
NumPy, SciPy, the standard library and each other, and no two define the same name.
"""
