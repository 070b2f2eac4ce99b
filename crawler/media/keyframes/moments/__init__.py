"""What happens within a shot whose background stays still."""
