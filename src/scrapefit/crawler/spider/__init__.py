"""What a job asks for: its first requests, and the rows and further requests that a page gives."""
