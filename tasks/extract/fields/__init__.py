"""Finding fields: candidates compete under one scorer, whose cues know no topic."""
