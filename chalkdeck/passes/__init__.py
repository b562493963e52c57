"""The passes, which complete the tree between the reader and the writers."""
