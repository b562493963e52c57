"""Reading a course: its files, its settings, and the structure of a lesson."""
