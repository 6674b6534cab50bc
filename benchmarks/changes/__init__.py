"""Accuracy and speed on real changes, each staged without its spec edit."""
