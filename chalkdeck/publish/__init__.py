"""Writing the built sites."""
