"""Typed columns to the matrices that estimators learn from, by rules that are decided at fit and replayed later."""
