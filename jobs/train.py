"""For spark-submit. It takes the arguments of `storytree train`."""

import sys

from storytree.cli import main

if __name__ == "__main__":
    sys.exit(main(["train", *sys.argv[1:]]))
