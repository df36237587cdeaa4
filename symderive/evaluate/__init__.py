"""Exact values at concrete points: a second opinion that shares no algebra with the kernel."""
