"""Dask's messages change between releases, so every part of a cluster must have the same one."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import distributed

from plybreed.support.cancellation import result_of
from plybreed.support.errors import ClusterError, printable

PACKAGES = ["distributed", "dask", "plybreed"]
QUESTION = {"op": "versions", "packages": PACKAGES}


def ask_scheduler(address: str, seconds: float) -> dict[str, Any]:
    """Without a client, which could not even greet a scheduler of another release."""

    async def ask() -> dict[str, Any]:
        security = distributed.Security().get_connection_args("client")
        async with distributed.rpc(address, timeout=seconds, connection_args=security) as scheduler:
            return await asyncio.wait_for(scheduler.versions(packages=PACKAGES), seconds)

    with ThreadPoolExecutor(1) as pool:  # a notebook's own thread already runs an event loop
        return result_of(pool.submit(asyncio.run, ask()))


def check_versions(role: str, address: str, answer: dict[str, Any]) -> None:
    ours, theirs = distributed.versions.get_versions(PACKAGES)["packages"], answer["packages"]
    for name in PACKAGES:
        if theirs.get(name) != ours[name]:
            has = f"{name} {theirs[name]}" if theirs.get(name) else f"no {name}"
            raise ClusterError(
                f"The {role} at {address} has {printable(has)}, and this machine has {name} "
                f"{ours[name]}. Install the same on both, and start the {role} again."
            )
