"""`python -m mtqa_plugin`, for where the `mtqa` command is not on the PATH."""

from mtqa_plugin.cli.main import main

if __name__ == "__main__":
    main(prog_name="mtqa")
