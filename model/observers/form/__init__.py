"""Sees a body by its form alone, in dots that jump along the limbs and so mark no joint.

As in Lange and Lappe 2006, stick figures are laid over each frame's dots, and their order is followed
through time. The figures are the model's own imagined actions. All values are ours.
"""
