"""Running a function, unedited, and keeping every step of it."""
