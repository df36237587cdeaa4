"""Random trials of the laws of cases, labels, triangular sums and recurrences.

python -m benchmarks.soundness_selections --trials 600
"""

import argparse
import sys
from collections import Counter

from tests.soundness.selections import KINDS, trial


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=600, help="of each kind")
    trials, faults = parser.parse_args().trials, 0
    for kind in KINDS:
        outcomes = {seed: trial(kind, seed) for seed in range(1000, 1000 + trials)}
        counts = Counter(outcomes.values())
        print(f"{kind.__name__}: {'; '.join(f'{n} {what}' for what, n in sorted(counts.items()))}")
        for seed in (seed for seed, outcome in outcomes.items() if outcome.startswith("FAULT")):
            faults += 1
            print(f"  seed {seed}: {outcomes[seed]}")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
