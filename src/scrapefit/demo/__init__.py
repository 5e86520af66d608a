"""The demo: the Palmer penguins as a web site on loopback, and a job that crawls it."""
