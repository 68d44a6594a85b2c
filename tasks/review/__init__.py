"""What helps the user to review a build and improve its topic."""
