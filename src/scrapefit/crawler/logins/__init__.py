"""Ways to be known to a site: by its login form, or by the cookies of a browser that has logged in."""
