"""The steps of workflow/rules/aoa.smk."""
