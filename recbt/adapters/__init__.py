"""Maze files, other kinds of tree, and networkx."""
