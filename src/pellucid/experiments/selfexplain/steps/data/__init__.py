"""A step for each format, which reads a data set into its three splits."""
