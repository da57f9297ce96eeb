"""Point-light videos: their pictures, and the dots in them."""
