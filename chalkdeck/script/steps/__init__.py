"""Saving what a slow statement did, so that it runs once for as long as its inputs are the same."""
