"""The objects that a compiled rule is made of: values, conditions, steps and actions.

They know nothing of the syntax tree, so a cached program runs without the parser or the compiler.
"""
