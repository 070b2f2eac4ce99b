"""The children that run `crawler.media.tasks`. Importing this loads no native code."""

from crawler.util.processes.pool import ProcessPool

# Pictures are large and short-lived. glibc is told to keep their memory for the next, in huge
# pages, which spares a twentieth of the time in page faults.
MALLOC_TUNABLES = {"hugetlb": 1, "mmap_threshold": 2**25, "trim_threshold": 2**26, "top_pad": 2**22}


def media_pool() -> ProcessPool:
    tunables = ":".join(f"glibc.malloc.{name}={value}" for name, value in MALLOC_TUNABLES.items())
    return ProcessPool("crawler.media.tasks", {"GLIBC_TUNABLES": tunables})
