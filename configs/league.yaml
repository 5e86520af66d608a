# One German table for each season. The model is tested on the latest matches, as it would be used.
url: ../fixtures/pages/league/{season}.html
each:
  season: 2022..2024
table: main > table
fixtures: ../fixtures/league
model:
  target: Ergebnis
  features: [Schüsse, Ballbesitz, Zuschauer]
  positive: Sieg
  split_time: Datum
