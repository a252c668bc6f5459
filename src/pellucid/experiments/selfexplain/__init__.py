"""The experiment on SelfExplain (Rajagopal et al. 2021)."""
