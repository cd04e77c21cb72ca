"""Benchmark results, each a ratio between nbsky and a peer in the same run."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    name: str
    ours: float
    theirs: float
    unit: str
    peer: str
    target: float  # the highest ratio that passes

    @property
    def ratio(self) -> float:
        return self.ours / self.theirs

    @property
    def met(self) -> bool:
        return self.ratio <= self.target


def show(rows: Iterable[Row]) -> None:
    """Print the rows as a Markdown table, each as it comes."""

    def amount(value: float, unit: str) -> str:
        return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"

    print("| Measure | nbsky | Compared with | Ratio | Target | Met |")
    print("|---|---:|---|---:|---:|---|")
    for row in rows:
        print(
            f"| {row.name} | {amount(row.ours, row.unit)} | {row.peer}: {amount(row.theirs, row.unit)} "
            f"| {row.ratio:.2f} | ≤ {row.target:.3g} | {'yes' if row.met else 'NO'} |",
            flush=True,
        )
