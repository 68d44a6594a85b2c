"""From files to DOM trees."""
