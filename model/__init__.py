"""The science. Data flows one way: file, motion, stimulus, observer, snapshot."""
