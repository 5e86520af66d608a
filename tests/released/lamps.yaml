url: http://127.0.0.1:36567/list
rows: .card
next: a[rel=next]
fields:
  name: a
  link: a::attr(href)
  price: .price
  listed: .listed
follow:
  url: "{link}"
  pairs: dl
http: {rate: unlimited}
dataset:
  derive: {per_kg: price / Gewicht}
  append: true
  formats: [parquet, csv, jsonl]
