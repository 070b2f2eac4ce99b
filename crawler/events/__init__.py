"""Messages to and from other services: the outbox, webhooks, and Redis streams."""
