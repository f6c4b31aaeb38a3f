"""The upload page and the HTTP API."""
