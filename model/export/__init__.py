"""Results of a run, written to files."""
