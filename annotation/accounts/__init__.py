"""Signing in, invites and roles."""
