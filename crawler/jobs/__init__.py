"""Jobs: submitting, reading and running them. `kinds` lists the kinds; each has its own folder."""
