"""The entry point that OpenEnv and Hugging Face Spaces look for: `uvicorn server.app:app`."""

import sys

from patchbench import cli
from patchbench.service.app import create_app

app = create_app()


def main() -> None:
    sys.exit(cli.main(["serve", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
