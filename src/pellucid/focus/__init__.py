"""Focus vectors (Ji et al. 2022): attribute an output to its source, and steer by highlighting."""
