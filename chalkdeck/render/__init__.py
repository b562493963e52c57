"""Turning a lesson and the results of its scripts into pages."""
