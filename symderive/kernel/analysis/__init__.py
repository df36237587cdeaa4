"""The laws of integrals, sums and limits, which are worked out on terms and then lowered."""
