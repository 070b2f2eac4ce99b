"""What copy detection compares."""
