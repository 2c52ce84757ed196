"""The process that claims, heartbeats and settles for the processes that run handlers.

It runs no code of the application, so no handler can hold it up or take it down. Beside a Worker it is a sidecar, and
in `sluice worker` the supervisor.
"""
