"""What is held: videos, stills, and what is known about them."""
