"""The index on Elasticsearch or OpenSearch, through the REST calls that both have."""
