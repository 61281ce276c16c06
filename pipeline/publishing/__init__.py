"""Makes books: it chooses their puzzles, typesets their pages, and writes and proofs the PDFs."""
