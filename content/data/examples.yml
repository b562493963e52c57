# Small worked examples, which need no data set.
landmark_score: 4
odds_probabilities: [0.75, 0.5, 0.2]
toy_model: {w: 0.8, b: -4, x: [4, 5, 6]}
predictions:
  - {name: A, y: 1, p: 0.9}
  - {name: B, y: 1, p: 0.6}
  - {name: C, y: 0, p: 0.3}
  - {name: D, y: 0, p: 0.8}
overconfident: 0.99
# Probabilities given to a true positive, from unsure to badly wrong.
wrong_probabilities: [0.5, 0.1, 0.01, 0.001]
softmax_scores: [2.0, 1.0, 0.1]
