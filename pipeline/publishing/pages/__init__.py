"""Where everything goes on the pages. Nothing here knows PDF."""
