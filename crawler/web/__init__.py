"""The web server: `api` for programs and `pages` for people, with `access` before both."""
