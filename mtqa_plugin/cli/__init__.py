"""The command line: arguments in, library call, output out."""
