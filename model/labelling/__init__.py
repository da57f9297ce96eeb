"""Names the markers of a raw capture, with a model that was trained on a labelled one."""
