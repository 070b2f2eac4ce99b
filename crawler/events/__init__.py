"""Tells a receiver that a job's tree has finished."""
