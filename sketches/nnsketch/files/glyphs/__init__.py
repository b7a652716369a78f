"""Reading letters: typed grids, pixel tables, images and fonts."""
