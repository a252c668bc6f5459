"""What the Snakemake workflow calls: parameters, steps, result tables, the report and MLflow."""
