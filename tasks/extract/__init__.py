"""From a document and a topic to a tree of concepts."""
