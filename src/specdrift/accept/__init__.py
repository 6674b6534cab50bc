"""`specdrift accept`: the code is right, so the specs are edited to say what it does."""
