"""The full rules: the same four steps as the paper's, guided by layout instead of tags."""
