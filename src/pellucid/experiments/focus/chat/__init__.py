"""Pellucid's addition to the focus experiment: attribution and steering for a chat model."""
