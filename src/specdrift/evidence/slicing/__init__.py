"""Fitting code and spec text into states, where the whole files do not fit."""
