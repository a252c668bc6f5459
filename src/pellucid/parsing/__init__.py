"""Constituency parsing and tagging: one interface, with Stanza or the bundled chart parser behind it."""
