"""The pattern-recruiting network of Schrodt et al. (2015)."""
