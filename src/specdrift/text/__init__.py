"""Plain text: the one tokeniser and stemmer, and phrases for messages."""
