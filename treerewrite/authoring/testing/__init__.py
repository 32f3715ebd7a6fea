"""`treerewrite test`: examples, property tests on generated trees, and checks on a corpus."""
