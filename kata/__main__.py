"""`python -m kata` is the `kata` command."""

from kata.cli.main import main

if __name__ == "__main__":
    main()
