"""A motion and a perturbation in; frames of points, and the truth about them, out."""
