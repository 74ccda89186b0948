"""For spark-submit. It takes the arguments of `storytree evaluate`."""

import sys

from storytree.cli import main

if __name__ == "__main__":
    sys.exit(main(["evaluate", *sys.argv[1:]]))
