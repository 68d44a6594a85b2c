"""Finding records: the cards, posts, rows or jobs that repeat in a section."""
