"""What covers several words or points at one, in MISC and in extra columns: one module for each notation."""
