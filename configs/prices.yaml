# A price monitor, for a made-up German shop. Run it daily; `scrapefit changes out/prices` then shows what is new, changed or gone.
url: ../fixtures/pages/kettles/list-1.html
rows: li.product
next: a[rel=next]
fields:
  sku: "::attr(data-sku)"
  name: a
  link: a::attr(href)
  price: .price
  stock: .stock
follow:
  url: "{link}"
  pairs: dl.specs
  refresh: changed  # on a live site, only for products that are new or whose listing changed
dataset:
  rename: {Inhalt: volume, Leistung: power, Material: material}
  drop: link
  track: sku
  # database: {url: "sqlite:///prices.db", table: kettles}
expect:
  rows: 10
  filled: {price: 90%}
fixtures: ../fixtures/prices
