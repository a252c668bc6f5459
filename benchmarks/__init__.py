"""Pellucid beside its peers, on the same models, inputs and threads. `make bench` runs it."""
