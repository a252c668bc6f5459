"""`pellucid serve`: a page to try the models on."""
