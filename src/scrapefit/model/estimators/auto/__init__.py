"""`algorithm: auto`: a fixed portfolio of models, blended on their out-of-fold predictions."""
