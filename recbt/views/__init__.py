"""Pictures of steps, drawn with matplotlib."""
