"""The search observer: proposes bindings, lets the density of postures judge them, and keeps the best."""
