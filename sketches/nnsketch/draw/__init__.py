"""Parts to draw with. They use the pen that is handed to them, and never import py5."""
