"""The steps that every paper uses."""
