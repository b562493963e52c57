"""The habits of other tools: those that carry over, and a message for each that does not."""
