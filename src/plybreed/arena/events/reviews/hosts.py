"""Work shared among threads, each of which has a host of its own."""

import threading
from collections.abc import Callable, Generator, Iterable
from typing import TypeVar

from plybreed.arena.play.executors import BATCHES_AHEAD, count_workers, in_advance
from plybreed.players.player import Player
from plybreed.players.strategy import Host
from plybreed.support.cancellation import Cancellation, Pool, result_of

Item = TypeVar("Item")
Result = TypeVar("Result")


def with_hosts(
    player: Player, work: Callable[[Host, Item], Result], items: Iterable[Item], workers: int | None
) -> Generator[Result, None, None]:
    """The results in order. Each item finds its host ready for a new game."""
    workers, hosts = count_workers(workers, player.strategy.threads), dict[int, Host]()
    workers = 1 if player.game.is_interpreted else workers  # threads would only take turns
    pool, cancellation = Pool(workers), Cancellation()

    def run(item: Item) -> Result:
        if (thread := threading.get_ident()) not in hosts:
            hosts[thread] = player.strategy.host(player.game, cancellation)
        hosts[thread].begin()
        return work(hosts[thread], item)

    try:
        futures = (pool.submit(run, item) for item in items)
        yield from map(result_of, in_advance(futures, BATCHES_AHEAD * workers))
    finally:
        cancellation.cancel()
        pool.shutdown(cancel_futures=True)
        for host in hosts.values():
            host.close()
