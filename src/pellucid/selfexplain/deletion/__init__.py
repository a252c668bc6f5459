"""What deleting a phrase does to the label: measured by the encoder, or predicted by a small head."""
