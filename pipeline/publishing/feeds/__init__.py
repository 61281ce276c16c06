"""A feed gives a newspaper a puzzle for each date, as pieces to place on its own pages."""
