"""Results on Elasticsearch, and the Kibana dashboard that shows them."""
