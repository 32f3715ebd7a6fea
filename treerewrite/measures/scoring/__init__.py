"""A system's trees against the gold standard: UAS, LAS and head-word chains."""
