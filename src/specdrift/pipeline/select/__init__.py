"""The first stage: which targets and files a run concerns. Most commits end here."""
