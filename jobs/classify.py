"""For spark-submit. It takes the arguments of `storytree classify`."""

import sys

from storytree.cli import main

if __name__ == "__main__":
    sys.exit(main(["classify", *sys.argv[1:]]))
