"""All SQL. Functions take a connection, so that callers decide what commits together."""
