# JSON-LD, which many shops embed for search engines, read with JSONPath.
url: ../fixtures/pages/books.html
json_in: script[type="application/ld+json"]
rows: $.itemListElement
fields:
  title: $.name
  price: $.offers.price
  rating: $.aggregateRating.ratingValue
fixtures: ../fixtures/ratings
