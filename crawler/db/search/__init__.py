"""What search reads: vectors, folded text, pictures to search by, and the matches of jobs."""
