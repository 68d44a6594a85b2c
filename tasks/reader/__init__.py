"""Questions for the user's own language model, and its answers as elements of the page."""
