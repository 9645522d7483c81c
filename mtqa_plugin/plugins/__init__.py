"""Other tools' calls in, the Checker's answers out: the server and the Weblate check."""
