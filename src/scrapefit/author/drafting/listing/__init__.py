"""What a page is a list of: the candidates, the evidence for each, and the rule that selects the best."""
