# An ASP.NET search with two cascading lists and a paged grid. To serve it:
#   tests/integration/webforms/serve
url: http://127.0.0.1:8080/search.aspx
each:
  county: {from: "#county option::attr(value)"}
  town: {from: "#town option::attr(value)"}
submit:
  - fill: {county: "{county}"}
  - {fill: {town: "{town}"}, click: Search}
table: "#results"
next: a:contains("Next")
expect: {total: "#count"}
fixtures: ../fixtures/permits
