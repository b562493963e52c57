# Rows of wine.csv, from 0. The first should be an easy wine and the last a mistaken one.
shown: [0, 100, 133]
