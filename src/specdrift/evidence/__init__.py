"""What a model is shown: the code that a search finds, sliced to fit its budget."""
