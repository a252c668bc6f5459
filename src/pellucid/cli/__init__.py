"""The `pellucid` command. Heavy modules are imported inside the commands, so that `--help` answers at once."""
