"""Views, and parts of views, that several sketches share."""
