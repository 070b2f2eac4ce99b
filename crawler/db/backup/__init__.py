"""The database's half of a backup. Rows travel by COPY, and the migrations are the schema."""
