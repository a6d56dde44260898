"""Judge the statements with the seeds from FIRST to LAST: python run.py FIRST LAST."""

import argparse
import sys
import time
from collections import Counter
from functools import partial

from random_judge import answer, ask_checker, fault, report
from random_statements import statement


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=int)
    parser.add_argument("last", type=int)
    parser.add_argument("--seconds", type=float, default=10, help="the checker's time limit")
    arguments = parser.parse_args()
    tally, faults, checking, start = Counter(), 0, 0.0, time.perf_counter()
    for seed in range(arguments.first, arguments.last + 1):
        case = statement(seed)
        asked = time.perf_counter()
        said = answer(case, partial(ask_checker, seconds=arguments.seconds))
        checking += time.perf_counter() - asked
        tally[said.verdict] += 1
        if reason := fault(case, said):
            faults += 1
            print(report(seed, case, said, reason), flush=True)
        elif said.verdict == "stopped":
            print(f"seed {seed}: stopped {said.evidence}: {case}", flush=True)
    seconds = time.perf_counter() - start
    own = 1000 * (seconds - checking) / max(tally.total(), 1)
    print(", ".join(f"{count} {verdict}" for verdict, count in tally.most_common()))
    print(f"{faults} faults in {seconds:.1f} s; generator and oracle took {own:.2f} ms a statement")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
