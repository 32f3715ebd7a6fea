"""A system's trees against the gold standard: the metrics of the UD shared tasks, and head-word chains."""
