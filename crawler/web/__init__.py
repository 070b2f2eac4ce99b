"""The web server: `api` for programs and `pages` for people, both over the one client."""
