"""Untrusted: proposes certificates for the kernel to check."""
