"""Each paper's experiment, in a folder of its own.

params.py       its group of params.yaml
datasets.py     its built-in data sets
systems.py      the rows of its table
metrics.py      what they are measured by, and on which items
experiment.py   its tasks and claims, which join the two
rules.smk       the jobs that make the predictions
steps/          what each of those jobs runs
"""
