"""`python worker.py` is `remit worker`."""

import sys

from remit.cli import main

if __name__ == "__main__":
    sys.argv.insert(1, "worker")
    main()
