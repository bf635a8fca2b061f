"""Measures simlab against its targets, side by side in one run. Use an idle machine."""

import argparse
import os
import platform

import further
import main_targets


def main() -> None:
    usual, others = ({s.__name__: s for s in part.SECTIONS} for part in (main_targets, further))
    sections = usual | others
    parser = argparse.ArgumentParser(description=__doc__)
    advice = f"By default {', '.join(usual)}. There are also {', '.join(others)}."
    parser.add_argument("sections", nargs="*", default=[*usual], metavar="SECTION", help=advice)
    wanted = parser.parse_args().sections
    if unknown := [name for name in wanted if name not in sections]:
        parser.error(f"There is no section {unknown[0]}. {advice}")
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Measure | Target | Measured |\n| --- | --- | --- |")
    for name in wanted:
        for row in sections[name]():
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
