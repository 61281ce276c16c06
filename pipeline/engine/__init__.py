"""The shared solver engine. It knows no files, SQL or Celery."""
