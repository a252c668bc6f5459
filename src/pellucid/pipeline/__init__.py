"""What every experiment shares, and that knows no paper: declarations, jobs, the scorer, tables and MLflow."""
