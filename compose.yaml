# Elasticsearch and Kibana on this machine: docker compose up --wait
# There is no login, so both listen on localhost only. See docs/elasticsearch.md.
name: kbclassify

services:
  elasticsearch:
    image: docker.elastic.co/elasticsearch/elasticsearch:${STACK_VERSION:-8.19.0}
    environment:
      discovery.type: single-node
      xpack.security.enabled: "false"
      ES_JAVA_OPTS: -Xms1g -Xmx1g
    ports:
      - 127.0.0.1:9200:9200
    volumes:
      - data:/usr/share/elasticsearch/data
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://localhost:9200/_cluster/health?wait_for_status=yellow"]
      interval: 5s
      retries: 60

  kibana:
    image: docker.elastic.co/kibana/kibana:${STACK_VERSION:-8.19.0}
    environment:
      ELASTICSEARCH_HOSTS: http://elasticsearch:9200
    ports:
      - 127.0.0.1:5601:5601
    depends_on:
      elasticsearch:
        condition: service_healthy
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://localhost:5601/api/status"]
      interval: 5s
      retries: 60

volumes:
  data:
