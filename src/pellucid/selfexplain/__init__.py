"""SelfExplain (Rajagopal et al. 2021): a classifier that shows its phrases and nearest concepts."""
