"""The knowledge base: its SQLite store, and one reader per dump format."""
