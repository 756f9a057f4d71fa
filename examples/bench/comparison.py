"""Measures subjects in turn, since the speed of a shared machine drifts."""

import statistics
from collections.abc import Callable

Subjects = dict[str, Callable[[], float]]


def compare(title: str, unit: str, runs: int, subjects: Subjects) -> None:
    """Runs the subjects in turn, and prints each median with its ratio to the first."""
    samples = [[measure() for measure in subjects.values()] for _ in range(runs)]
    print(f"{title} (median of {runs})")
    for index, name in enumerate(subjects):
        value = statistics.median(row[index] for row in samples)
        ratios = sorted(row[index] / row[0] for row in samples)
        spread = f"{statistics.median(ratios):.2f}x ({ratios[0]:.2f} to {ratios[-1]:.2f})"
        print(f"  {name:28}{value:9.2f} {unit}   {spread if index else ''}", flush=True)
