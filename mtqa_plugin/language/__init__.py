"""Words, lemmas, numbers and facts about each language."""
