"""Random trials of the kernel, the search and the evaluator: more of them than the tests can run.

python -m benchmarks.soundness --trials 100000
"""

import argparse
import sys
import time
from collections import Counter

from tests.soundness.trials import TRIALS, Fault


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--trials", type=int, default=100_000, help="shared among the kinds")
    parser.add_argument("--first-seed", type=int, default=0)
    arguments = parser.parse_args()
    outcomes: dict[str, Counter[str]] = {kind: Counter() for kind in TRIALS}
    kinds = list(TRIALS)
    for number in range(arguments.trials):
        seed, kind = arguments.first_seed + number // len(kinds), kinds[number % len(kinds)]
        try:
            outcomes[kind][TRIALS[kind](seed)] += 1
        except Exception as error:
            outcomes[kind]["FAULT"] += 1
            what = error.what if isinstance(error, Fault) else repr(error)
            print(f"{kind}, seed {seed}: {what}", flush=True)
        if (number + 1) % 10_000 == 0:
            print(f"{number + 1:,} trials", file=sys.stderr, flush=True)
    for kind, counts in outcomes.items():
        shares = (f"{n:,} {what} ({n / counts.total():.1%})" for what, n in counts.most_common())
        print(f"{counts.total():,} {kind}: {', '.join(shares)}")
    faults = sum(counts["FAULT"] for counts in outcomes.values())
    print(f"{arguments.trials:,} trials, {faults} faults, {time.process_time():.0f} s of CPU time")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
