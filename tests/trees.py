"""Small trees for tests, written and compared as nested tuples."""

from unrender.tasks.tree import Node


def shape(node):
    """`(tag, val, *children)`, which leaves out the attributes."""
    return (node.tag, node.val, *map(shape, node.children))


def tree(spec):
    tag, val, *children = spec
    return Node(tag, val, [tree(child) for child in children])
