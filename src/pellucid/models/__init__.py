"""Loading, running and saving models, whatever the paper."""
