"""`python -m dra_core.cli`."""

import sys

from dra_core.cli import main

if __name__ == "__main__":
    sys.exit(main())
