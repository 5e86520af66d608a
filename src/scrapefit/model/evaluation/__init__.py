"""How good a model is: the split, the scores, their intervals, and what they say."""
