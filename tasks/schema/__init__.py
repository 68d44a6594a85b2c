"""From concept trees to their majority schema."""
