degree: 3
# How fast generic features multiply is shown for this many inputs.
many_inputs: 30
