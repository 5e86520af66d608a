"""One verdict on every response: the page asked for, a true end, or a stand-in for the page."""
