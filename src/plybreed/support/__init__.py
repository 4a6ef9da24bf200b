"""What every package may use: errors, files, settings, registries, signals and users' code."""
