"""An obligation put to the judge under each of its readings."""
