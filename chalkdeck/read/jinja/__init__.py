"""The Jinja in a lesson: values, loops, includes and claims."""
