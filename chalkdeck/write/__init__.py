"""The writers: from a tree that holds only what its audience may see, to files."""
