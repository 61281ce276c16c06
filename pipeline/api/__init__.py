"""The library calls behind the command line. `pipeline` itself exports the public ones."""
