"""Showing an object of any library as Jupyter would."""
