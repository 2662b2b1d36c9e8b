#!/usr/bin/env python3
"""Draws time against size: race sizes | plot.py OUTPUT.svg (needs matplotlib)."""

import sys
from typing import Iterable

import matplotlib.pyplot as plt

LABELS = {
    "loop": "nested loop",
    "sweep": "sort and sweep",
    "boost": "Boost R-tree",
    "box2d": "Box2D tree",
    "bullet": "Bullet tree",
    "cgal": "CGAL",
    "grid": "tuned grid",
    "expert": "scene-tuned SIMD",
    "hantei": "hantei",
    "floor": "floor (told the pairs)",
}
STYLES = {
    "hantei": {"color": "#d1232a", "linewidth": 3},
    "expert": {"color": "#1f4fd1", "linewidth": 2},
    "floor": {"color": "#888888", "linestyle": "--"},
    "grid": {"color": "#222222"},
    "box2d": {"color": "#17becf", "linewidth": 1},
}


def read_curves(lines: Iterable[str]) -> dict[str, list[tuple[int, float]]]:
    """For each contender, (objects, nanoseconds an object)."""
    rows = [line.split() for line in lines]
    names = rows[0][rows[0].index("pairs") + 1 : rows[0].index("x")]
    curves: dict[str, list[tuple[int, float]]] = {name: [] for name in names}
    for row in rows[1:]:
        if row and row[0].isdigit():
            for name, time in zip(names, row[2:]):
                if time != "-":
                    curves[name].append((int(row[0]), 1000 * float(time) / int(row[0])))
    return curves


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    curves = read_curves(sys.stdin)
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "hantei"})
    figure, axes = plt.subplots(figsize=(8, 4.2), layout="constrained")
    for name, label in LABELS.items():
        if name in curves:
            axes.loglog(*zip(*curves[name]), label=label, **STYLES.get(name, {"linewidth": 1}))
    axes.set(xlabel="moving objects, checked against each other", ylabel="nanoseconds an object (lower is better)")
    axes.set_ylim(top=3000)
    axes.grid(alpha=0.25)
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    figure.savefig(sys.argv[1], metadata={"Date": None})


if __name__ == "__main__":
    main()
