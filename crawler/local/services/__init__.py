"""Real PostgreSQL and Valkey or Redis, started on demand and shared per `DATA_DIR`."""

from crawler.local.services.handle import (
    Services,
    is_in_use,
    open_services,
    revive_services,
    runtime_dir,
)

__all__ = ["Services", "is_in_use", "open_services", "revive_services", "runtime_dir"]
