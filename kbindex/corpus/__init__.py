"""Documents, and one reader per file format."""
