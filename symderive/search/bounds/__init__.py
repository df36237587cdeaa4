"""Untrusted: finds the certificates of inequalities."""
