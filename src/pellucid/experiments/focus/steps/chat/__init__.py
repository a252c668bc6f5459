"""The steps for a chat model."""
