"""Words, languages and values: what a text says, whatever its page and topic."""
