"""Plain recursion on trees, mazes and roads, for students to read in the player."""
