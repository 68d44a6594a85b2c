"""CSS as its specifications say, for the few properties that shape lines and headings."""
