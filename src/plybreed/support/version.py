"""The package is built with this number. Its metadata would take a moment to read."""

VERSION = "0.1.0"
