"""The only code that data_edits py5 and Java: start-up, the window and off-screen pictures."""
