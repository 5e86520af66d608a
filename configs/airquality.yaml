# Needs the network. Ozone in New York, 1973, from R's `datasets` package. Rows without a reading are left out.
url: https://vincentarelbundock.github.io/Rdatasets/csv/datasets/airquality.csv
model:
  target: Ozone
  features: [Solar.R, Wind, Temp]
  clip: {min: 0}
