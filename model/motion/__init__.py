"""Files and generators in, one Motion type out."""
