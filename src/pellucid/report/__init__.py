"""The report: one page on all four papers."""
