"""The rules of roles, by the kind of link. In each table the first that applies wins."""
