"""Durable functions: a job's steps, sleeps, waits and children.

`replay` and `branches` hold the rules, as generators with no I/O. `actions` carries those out, in a thread or on an
event loop, and `journal` speaks to Sluice.
"""
