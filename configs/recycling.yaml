# A table with a column per year becomes a row per town and year. The model is tested on the latest years.
url: ../fixtures/pages/recycling.html
table: table
dataset:
  sql: |
    SELECT Town, Region, year::INTEGER AS year, recycled
    FROM (UNPIVOT dataset ON COLUMNS('^20') INTO NAME year VALUE recycled)
    ORDER BY year, Town
fixtures: ../fixtures/recycling
model:
  target: recycled
  split_time: year
