# Hours studied by the three students whom the room works out by hand.
new_students: [4, 6, 7.5]
# The odds are compared at these hours, which are one hour apart.
odds_hours: [5, 6, 7]
# The model whose weight is varied: its crossing is held at this many hours.
fixed_crossing: 6.5
trial_weights: [-3, -1, 0, 1, 3]
