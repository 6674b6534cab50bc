"""Which statement an event of a change contradicts: named features, and their weights."""
