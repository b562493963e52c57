"""The reader: from the text of a lesson to its tree."""
