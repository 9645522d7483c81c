"""What notes and messages say, per language."""
