"""`pellucid diff`: what changed between commits, DVC experiments and the workspace."""
