"""Drawing a simulator at every position of its controls."""
