"""A folder for each protocol: a client for outside engines, and a server for our players."""
