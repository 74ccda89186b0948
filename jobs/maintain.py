"""For spark-submit. It takes the arguments of `storytree maintain`."""

import sys

from storytree.cli import main

if __name__ == "__main__":
    sys.exit(main(["maintain", *sys.argv[1:]]))
