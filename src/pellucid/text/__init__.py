"""Spans with character offsets, words, sentences, and their place among a model's tokens."""
