"""The thesis's network and its rule of adaptation, which the gradient and the neural observer share."""
