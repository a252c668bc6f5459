"""The experiment on the chart parser."""
