"""One request's way: scope, robots.txt, the rate, headers, cookies, redirects and retries. `client` joins them up."""
