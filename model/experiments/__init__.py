"""The experiments, one module each in the sub-packages, and what runs and reports them."""
