"""Every phrase, in a folder for each language."""
