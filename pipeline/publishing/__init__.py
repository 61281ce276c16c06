"""Books: what goes in them, where it goes on the page, and the PDF."""
