"""What every kind of job works with once a worker runs it."""
