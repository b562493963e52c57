"""Data files and the values of scripts, on their way to a lesson."""
