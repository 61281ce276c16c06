"""Decides where everything goes on a book's pages. Nothing here knows about PDF."""
