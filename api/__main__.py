"""Where the `tripagent` command begins."""

import gc
import sys


def main() -> int:
    # Importing, and each trip after it, makes thousands of objects and hardly any cycles.
    gc.set_threshold(50_000)
    from api.cli import commands

    return commands.main()


if __name__ == "__main__":
    sys.exit(main())
