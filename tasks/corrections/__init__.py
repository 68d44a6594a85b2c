"""Pages that the user has corrected: placing their XML on the page, and editing it."""
