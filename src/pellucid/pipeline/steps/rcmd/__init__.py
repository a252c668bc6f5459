"""The steps of workflow/rules/rcmd.smk."""
