"""A step for each format, which makes sources and targets. Dev and test keep the highlights that came with them."""
