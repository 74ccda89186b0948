"""For spark-submit. It takes the arguments of `storytree synthesize`."""

import sys

from storytree.cli import main

if __name__ == "__main__":
    sys.exit(main(["synthesize", *sys.argv[1:]]))
