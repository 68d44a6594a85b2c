"""What the user chooses: topics and settings."""
