"""`make bench`: every benchmark in turn, or those named, each in a process of its own."""

import argparse
import ast
import subprocess
import sys
from pathlib import Path

HELPERS = {"__init__", "__main__", "seeding"}


def main():
    sources = {file.stem: file.read_text() for file in sorted(Path(__file__).parent.glob("*.py"))}
    known = [name for name, source in sources.items() if name not in HELPERS and '"__main__"' in source]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(known))
    parser.add_argument("--full", action="store_true", help="larger sizes and longer runs")
    options = parser.parse_args()
    if unknown := set(options.names) - set(known):
        parser.error(f"no benchmark is called {', '.join(unknown)}")
    failed = []
    for name in options.names or known:
        print(f"\n## {name}\n\n{ast.get_docstring(ast.parse(sources[name]))}\n", flush=True)
        full = ["--full"] if options.full and "--full" in sources[name] else []
        if subprocess.call([sys.executable, "-m", f"benchmarks.{name}", *full]):
            failed.append(name)
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
