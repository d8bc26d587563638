"""Getting the writer model, converting it and running it."""
