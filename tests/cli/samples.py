import sys

COMMAND = [sys.executable, "-m", "symderive"]

SHAPES = r"Let $A, B \in \mathbb{R}^{n \times n}$ and $x \in \mathbb{R}^n$. Then" + "\n\n"
RIGHT = SHAPES + "$$(AB)^T = B^T A^T$$\n"
WRONG = SHAPES + "$$(AB)^T = A^T B^T$$\n"
CONDITIONAL = SHAPES + "$$\\nabla_x x^T A x = 2 A x$$\n"
UNKNOWN = SHAPES + "$$(A + B)^T = \\mystery{A} + B^T$$\n"
