"""Any settings over a grid and seeds: the file, the run and the figure."""
