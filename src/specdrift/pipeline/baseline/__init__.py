"""`specdrift.lock` as a run reads it: which entry is which check's, and which are stale."""
