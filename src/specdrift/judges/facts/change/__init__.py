"""What a change took from the code: values, names and checks."""
