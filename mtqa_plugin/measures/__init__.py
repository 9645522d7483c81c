"""Every predictor, with or without a reference."""
