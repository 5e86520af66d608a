"""A page's elements, described for someone who is writing a selector."""
