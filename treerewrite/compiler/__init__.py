"""From a checked syntax tree to a program: a tree of small objects that `matcher` defines."""
