"""Tokens to statements and neutral trees, before anything is known of their meaning."""
