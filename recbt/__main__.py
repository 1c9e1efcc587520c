"""`python -m recbt` is the `recbt` command."""

from recbt.cli import main

if __name__ == "__main__":
    main()
