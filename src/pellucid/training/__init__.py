"""The training loop that all the models share, and how models are loaded and saved."""
