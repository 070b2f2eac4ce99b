"""Who may use the server. `guard` decides, by the token, a session or the caller's account."""
