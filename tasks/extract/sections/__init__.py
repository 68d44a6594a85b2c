"""Finding sections: candidate spans, cues that score them, and the decoder that chooses."""
