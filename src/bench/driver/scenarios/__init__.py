"""Each scenario starts what it needs and prints its figures. Its docstring is its line in --help."""
