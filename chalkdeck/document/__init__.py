"""A lesson as a tree, and what the reader, the passes and the writers share."""
