"""Drafting a topic file from pages, and suggesting the instances that a topic lacks."""
