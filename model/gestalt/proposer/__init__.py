"""The network that tells from the paths of flat dots which joints they may be, and its training."""
