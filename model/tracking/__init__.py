"""Times and points in; dots with an identity and a velocity out."""
