"""A population as plain data. What its members share, such as ancestors, is stored once."""

from collections.abc import Sequence
from typing import Any

from plybreed.brains.brain import Brain
from plybreed.games.game import Game
from plybreed.training.evolution.individuals import Ancestor, HallEntry, Individual
from plybreed.training.evolution.loop import Population


def dump_population(population: Population) -> dict[str, Any]:
    living = [*population.members, *(entry.individual for entry in population.hall)]
    family = {each.number: each for individual in living for each in individual.lineage()}
    distinct = dict.fromkeys(each.brain for each in family.values())
    brains = {brain: index for index, brain in enumerate(distinct)}
    return {
        "generations": population.generations,
        "brains": [brain.fields() for brain in brains],
        "family": [
            [each.generation, each.number, each.parent, brains[each.brain]]
            for each in family.values()
        ],
        "members": [_dump_individual(member) for member in population.members],
        "memory": population.memory,
        "hall": [
            [generation, _dump_individual(best) | {"traits": {}}]
            for generation, best in population.hall
        ],
    }


def load_population(data: dict[str, Any], brain_type: type[Brain], game: Game) -> Population:
    brains = [brain_type.from_fields(fields, game) for fields in data["brains"]]
    family = {
        number: Ancestor(generation, number, parent, brains[brain])
        for generation, number, parent, brain in data["family"]
    }

    def load_individual(stored: dict[str, Any]) -> Individual:
        *ancestors, own = (family[number] for number in stored["lineage"])
        return Individual(*own, stored["traits"], tuple(ancestors))

    return Population(
        data["generations"],
        [load_individual(member) for member in data["members"]],
        tuple(HallEntry(generation, load_individual(best)) for generation, best in data["hall"]),
        data.get("memory", {}),
    )


def lineage_records(lineage: Sequence[Ancestor]) -> list[dict[str, Any]]:
    return [
        {"generation": generation, "number": number, "parent": parent, **brain.fields()}
        for generation, number, parent, brain in lineage
    ]


def _dump_individual(individual: Individual) -> dict[str, Any]:
    lineage = [each.number for each in individual.lineage()]
    return {"lineage": lineage, "traits": individual.strategy_parameters}
