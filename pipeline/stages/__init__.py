"""A stage is a pure function from a batch to a batch. Threads and workers run the same ones."""
