"""The stages: pure functions from a batch to a batch, shared by threads and workers."""
