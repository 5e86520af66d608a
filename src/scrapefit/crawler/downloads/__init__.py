"""`download: true`: the files that a crawl's rows link to, saved under `files/` once its pages are in."""
