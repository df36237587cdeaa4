"""Requests for derivations in a document: what each asks, and where its steps stand."""
