"""Point and click to a job. The page in the browser only shows and asks; every decision is made here."""
