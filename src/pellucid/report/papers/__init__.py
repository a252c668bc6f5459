"""What the report says of each paper, and the shape of its main table."""
