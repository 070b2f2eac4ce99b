"""`backup` and `restore`: the database and the files that it names, in one archive."""
