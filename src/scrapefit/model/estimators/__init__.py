"""The scikit-learn estimators behind each `algorithm`."""
