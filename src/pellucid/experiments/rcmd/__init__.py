"""The experiment on RCMD and CLRCMD (Lee et al. 2022)."""
