"""The numbers and strings in code: what each comes to, and what it is used for."""
