"""The Attention-over-Attention reader (Cui et al. 2017), with N-best re-ranking."""
