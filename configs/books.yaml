# More kinds of selector. With no `model`, a job only makes a dataset.
url: ../fixtures/pages/books.html
rows: "#shelf > li"  # quoted, or YAML would take #shelf for a comment
fields:
  title: h3, h4  # a list: whichever is there
  isbn: ::attr(data-isbn)  # of the row itself; its leading zeros are kept
  price: dt:contains("Price") + dd  # by its label
  in_stock: {css: 'dt:contains("In stock") + dd', type: boolean}
  tags: {css: .tags a, all: true}
fixtures: ../fixtures/books
