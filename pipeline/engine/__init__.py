"""The engine solves, digs and rates grids of any layout. It knows no files, SQL or Celery."""
