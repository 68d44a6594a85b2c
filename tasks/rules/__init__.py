"""What things are called: the rules that turn a page into a tree of concepts."""
