"""The audit behind `specdrift coverage`."""
