"""The steps of workflow/rules/focus.smk."""
