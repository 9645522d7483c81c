"""Train the adapters and the head with which XLM-R large reads a source and its target together."""
