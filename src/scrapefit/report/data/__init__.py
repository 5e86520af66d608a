"""The dataset in a report: how its values are written, what may be shown, its profile and its history."""
