"""From a syntax tree to generated Python: one function for each rule, and one that runs them in order."""
