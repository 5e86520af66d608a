# Cards over several pages, each with a detail page. The site is Korean, in CP949, with prices such as "7억 5,000".
url: ../fixtures/pages/flats/list-1.html
rows: div.card:not(.ad)  # every card but the adverts
next: a[rel=next]
fields:
  name: h2
  link: h2 > a::attr(href)  # a child
  district: .facts li:first-child  # a descendant
  rooms: {css: "ul.facts > li:nth-child(2)", type: integer}  # "방 3개" is 3
  listed: ul.facts > li:last-child
  price: .price
follow:
  url: "{link}"
  pairs: table.specs
dataset:
  rename: {면적: area}
  derive:
    room_size: area / rooms
  where: price > 0
  unique: [link]
expect:
  rows: 16
fixtures: ../fixtures/flats
model:
  target: price
  features: [district, area]
  algorithm: linear
