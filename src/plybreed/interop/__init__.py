"""Games and players for other libraries and programs: environments, data sets and exports."""
