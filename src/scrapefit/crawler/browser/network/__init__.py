"""The browser has no network of its own: its requests and cookies go through the crawl's client."""
