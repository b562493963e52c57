"""A build: plan what is stale, and then rebuild it."""
