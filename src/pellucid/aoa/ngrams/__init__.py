"""The n-gram language models and word classes that re-rank the reader's candidates."""
