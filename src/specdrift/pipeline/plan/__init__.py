"""The second stage: a case for each check of the selected targets and files."""
