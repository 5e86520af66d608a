"""Forms, filled in and sent as the HTML standard says. `submission` joins the parts up."""
