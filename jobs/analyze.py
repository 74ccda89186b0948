"""For spark-submit. It takes the arguments of `storytree run`."""

import sys

from storytree.cli import main

if __name__ == "__main__":
    sys.exit(main(["run", *sys.argv[1:]]))
