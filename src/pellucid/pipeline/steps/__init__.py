"""One module for each rule. Its `run` takes the settings, inputs and outputs that the rule names."""
