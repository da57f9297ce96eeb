"""A motion and a perturbation in; the dots shown, and the truth about them, out."""
