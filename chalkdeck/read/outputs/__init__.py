"""What cells and libraries' objects show, as nodes."""
