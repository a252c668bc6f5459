"""Users' own tables and texts, as people and spreadsheets really save them."""
