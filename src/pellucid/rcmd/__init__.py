"""RCMD and CLRCMD (Lee et al. 2022): sentence similarity as a sum of word links."""
