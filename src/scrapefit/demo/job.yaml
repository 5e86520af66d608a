# The job that `scrapefit demo` runs. The site is up only while the demo is.
url: SITE/penguins
rows: article.card:not(.advert)
next: a[rel=next]
fields:
  link: h2 > a::attr(href)
  species: .species
  island: ul.facts > li:first-child
  mass: ul.facts > li:nth-child(2)
  year: ul.facts > li:last-child
follow:
  url: "{link}"
  pairs: table.measurements
http:
  rate: unlimited  # our own server; the default is 4 requests a second
expect:
  rows: 344
model:
  target: mass
