"""The training loop that all the models share."""
