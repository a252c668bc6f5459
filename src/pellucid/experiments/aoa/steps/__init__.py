"""What the jobs of ../rules.smk run."""
