"""Python values as text, and back again with the same type.

Function jobs ship these modules to their tasks, so they use the standard library alone.
"""
