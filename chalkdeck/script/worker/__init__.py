"""A worker process, from its start to its last figure."""
