"""Classes, and one reader per file format."""
