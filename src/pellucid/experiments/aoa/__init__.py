"""The experiment on the Attention-over-Attention reader (Cui et al. 2017)."""
