"""`treerewrite diff`: what rules would change."""
