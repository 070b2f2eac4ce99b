"""Blocking work in killable child processes, forked from a warmed parent.

    worker (`pool`) ──► zygote ──fork──► child (`link`)

Each call has two sockets. The child talks to the worker over one. The zygote watches the
other, the leash, and kills the child's process group when it closes, for whatever reason.
"""
