"""Plans jobs as batches and drives them through the stages, on threads or on workers."""
