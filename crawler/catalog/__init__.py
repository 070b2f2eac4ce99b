"""What is held: browsing, copies, export and housekeeping."""
