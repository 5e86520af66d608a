"""From one page of a list to the next, with proof that it moves and that nothing is missed."""
