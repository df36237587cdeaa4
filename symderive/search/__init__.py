"""Untrusted: proposes certificates for the kernel to check, and plainer forms of terms."""
