"""How the values of scripts read on a slide."""
