"""Error probabilities and terminology checks for machine-translated files."""
