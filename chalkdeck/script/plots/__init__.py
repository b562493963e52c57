"""Drawing matplotlib figures in the slides' style."""
