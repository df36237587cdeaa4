"""What checks a proof: normal form, differentiation and certificate replay."""
