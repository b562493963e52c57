"""Recording what the author's code reads, so that its results are never stale."""
