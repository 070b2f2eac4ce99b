"""The one interface that Python users, the commands and the web server all call."""
