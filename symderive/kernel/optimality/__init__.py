"""The laws that turn a claim about an optimum into equations and inequalities for the kernel."""
