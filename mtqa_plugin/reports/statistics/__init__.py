"""The reports of `train`, `evaluate` and `reliability`."""
