"""Where things begin and end: lines, header trees and partition trees. Needs no topic."""
