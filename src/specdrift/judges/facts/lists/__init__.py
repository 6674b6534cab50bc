"""Sets that a requirement lists, and the members that a change adds to them."""
