"""What a lab's notebook carries: the helper code and the data that its cells need."""
