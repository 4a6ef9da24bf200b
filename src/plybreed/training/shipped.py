"""The recipes that come with plybreed. Listing them imports no trainer, which would take long."""

from pathlib import Path

SHIPPED = {path.stem: path for path in sorted((Path(__file__).parent / "recipes").glob("*.toml"))}
