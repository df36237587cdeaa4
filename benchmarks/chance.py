"""Random claims about probability, judged and compared with NumPy.

python -m benchmarks.chance --trials 200
"""

import argparse
import sys

from tests.soundness.chance import KINDS, tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=200, help="how many of each kind")
    parser.add_argument("--first-seed", type=int, default=1000)
    options, faults = parser.parse_args(), 0
    for kind in KINDS:
        counts, wrong = tally(kind, range(options.first_seed, options.first_seed + options.trials))
        rows = (
            f"{n} {str(truth).lower()} {verdict}" for (truth, verdict), n in sorted(counts.items())
        )
        print(f"{kind.__name__}: {', '.join(rows)}", *wrong, sep="\n")
        faults += len(wrong)
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
