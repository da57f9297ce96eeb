"""The neural observer: rival copies of the thesis's network, with its extensions."""
