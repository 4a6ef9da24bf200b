"""What stored work depends on, so that it never goes on with other rules, code or files."""
