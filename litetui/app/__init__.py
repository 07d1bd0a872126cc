"""The Textual app. It is a view: whatever it does is a function that the command line calls too."""
