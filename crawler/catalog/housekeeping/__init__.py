"""`prune` and `forget`. Rows go first, and files follow through the `pending_files` table."""
