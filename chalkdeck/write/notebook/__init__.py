"""A lab as a notebook that needs nothing but numpy and matplotlib."""
