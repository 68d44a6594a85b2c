"""Telling the pages that are on the topic from those that are not."""
