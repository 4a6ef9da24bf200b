"""Games on a Dask cluster. Dask schedules, retries and carries them; see docs/guides/runs.md."""
