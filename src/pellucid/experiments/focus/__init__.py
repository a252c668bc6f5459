"""The experiment on focus vectors (Ji et al. 2022)."""
