# The shortest job: one table, one target. Units, "$" and footnotes need no setting.
url: ../fixtures/pages/cars.html
table: table#specs  # a type selector and an id
fixtures: ../fixtures/cars
model:
  target: Price
