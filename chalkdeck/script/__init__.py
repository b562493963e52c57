"""What runs beside the author's code, in a worker process."""
