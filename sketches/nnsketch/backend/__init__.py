"""The only code that touches py5 and Java: start-up, the window and off-screen pictures."""
