"""The third stage: each case goes to its judges, and comes back with a verdict."""
