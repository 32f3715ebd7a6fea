"""From `.rules` text to a checked syntax tree with positions."""
