"""Tests of whether a ranking of phrases is true to its classifier."""
