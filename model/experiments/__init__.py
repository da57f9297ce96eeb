"""One module an experiment, and the report that gathers them."""
