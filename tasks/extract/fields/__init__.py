"""Finding fields: candidates compete under one scorer, whose features know no topic."""
