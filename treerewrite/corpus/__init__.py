"""Running a function over files: chunks, workers and safe output."""
