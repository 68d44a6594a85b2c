"""Fitting a model to pages and corrections."""
