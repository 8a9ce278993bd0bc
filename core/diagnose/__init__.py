"""What happened to a file, and the plan that undoes it."""
