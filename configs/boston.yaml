# Needs the network. A CSV is a dataset as it stands: house values against rooms, as one straight line.
# Data: Harrison and Rubinfeld (1978).
url: https://raw.githubusercontent.com/selva86/datasets/master/BostonHousing.csv
model:
  target: medv
  features: [rm]
  algorithm: linear
  test: 0  # fit on every row, as the textbooks do
