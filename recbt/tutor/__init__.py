"""Feedback on homework."""
