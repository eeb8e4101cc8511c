"""The document index: one interface, embedded or on Elasticsearch."""
