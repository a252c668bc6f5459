"""The steps of workflow/rules/selfexplain.smk."""
