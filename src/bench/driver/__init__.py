"""Starts contenders and targets on loopback, loads them, and prints what it measured."""
