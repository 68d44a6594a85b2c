"""Finding sections: candidate spans, features that score them, and the decoder that chooses."""
