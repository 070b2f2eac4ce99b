"""Exports that a worker writes, for whoever cannot reach a folder of its machine."""
