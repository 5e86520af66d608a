# Flats from two sites, one in English and square feet, one in German and m², joined to a table of districts.
sources:
  anzeiger:
    url: ../fixtures/pages/districts/anzeiger.html
    table: table
    rename: {Bezirk: district, Zimmer: rooms, Fläche: area, Miete: rent}
  expats:
    url: ../fixtures/pages/districts/expats-1.html
    rows: li.flat
    next: a[rel=next]
    fields: {district: .district, rooms: .rooms, area: .area, rent: b}
join:
  url: ../fixtures/pages/districts/bezirke.html
  table: table
  on: {district: Name}
  rename: {Einkommen: income}
  drop: Einwohner
fixtures: ../fixtures/districts
model:
  target: rent
  features: [area, rooms, income]
