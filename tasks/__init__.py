"""The work: plain functions from trees to trees, one folder a stage."""
