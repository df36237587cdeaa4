"""Random trials of the kernel, the search and the evaluator: more of them than the tests can run.

python -m benchmarks.soundness --trials 100000
python -m benchmarks.soundness --trials 100000 --inequalities
"""

import argparse
import sys
import time
from collections import Counter
from itertools import cycle, islice

from tests.soundness import bounds
from tests.soundness.trials import TRIALS, Fault

_REPORT_EVERY = 5_000


def _report(outcomes: dict[str, Counter[str]]) -> None:
    total = sum(outcomes.values(), Counter[str]())
    print(f"{total.total():,} trials, {total['FAULT']} faults, {time.process_time():.0f} CPU-s")
    for kind, counts in outcomes.items():
        shares = (f"{n:,} {what} ({n / counts.total():.1%})" for what, n in counts.most_common())
        print(f"  {counts.total():,} {kind}: {', '.join(shares)}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--trials", type=int, default=100_000, help="shared among the kinds")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--inequalities", action="store_true", help="in place of equations")
    arguments = parser.parse_args()
    trials = bounds.TRIALS if arguments.inequalities else TRIALS
    outcomes: dict[str, Counter[str]] = {kind: Counter() for kind in trials}
    turns = cycle((kind, trial) for kind, (trial, share) in trials.items() for _ in range(share))
    for number, (kind, trial) in enumerate(islice(turns, arguments.trials)):
        seed = arguments.first_seed + outcomes[kind].total()
        try:
            outcomes[kind][trial(seed)] += 1
        except Exception as error:
            outcomes[kind]["FAULT"] += 1
            what = error.what if isinstance(error, Fault) else repr(error)
            print(f"{kind}, seed {seed}: {what}", flush=True)
        if (number + 1) % _REPORT_EVERY == 0 or number + 1 == arguments.trials:
            _report(outcomes)
    return int(any(counts["FAULT"] for counts in outcomes.values()))


if __name__ == "__main__":
    sys.exit(main())
