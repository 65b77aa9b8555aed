"""Seeded random populations and configurations."""

import random
from functools import cache

import podium
from tests.selection.reference import Reference, grouping_of, random_people


@cache
def population(seed, count, properties, values=3, known=0.7):
    people = random_people(seed, count, properties, values, known)
    return people, podium.load(people, grouping=grouping_of(people))


def group_names(people):
    return sorted({f"{name}={value}" for person in people for name, value in person.items() if name[0] == "p"})


def random_feedback(rng, people):
    names = group_names(people)
    rng.shuffle(names)
    keys = {}
    for key, most in (("must", 2), ("must_not", 1), ("priority", 4), ("ignore", 4)):
        if rng.random() < 0.35:
            keys[key] = [names.pop() for _ in range(min(rng.randint(1, most), len(names)))]
    if rng.random() < 0.25:
        properties = sorted({name.split("=")[0] for name in group_names(people)})
        keys["properties"] = rng.sample(properties, rng.randint(1, len(properties)))
    return keys


def random_limits(rng, people, size, keys):
    eligible = Reference(people, size, **keys).eligible
    rng.shuffle(eligible)
    limits = {key: [eligible.pop()] for key in ("keep", "exclude", "earlier") if rng.random() < 0.3 and eligible}
    if rng.random() < 0.4:
        limits["one_per"] = "home"
    if rng.random() < 0.7:
        names = group_names(people)
        lows = [(name, rng.randint(0, size // 2 + 1)) for name in rng.sample(names, rng.randint(1, min(5, len(names))))]
        limits["quotas"] = [{"group": name, "min": low, "max": low + rng.randint(0, 2)} for name, low in lows]
    return limits


def small_case(seed, limits=True, goals=("iden", "lbs", "mirror")):
    """A dataset, configuration keys and their reference, small enough for brute force."""
    rng = random.Random(seed)
    people, dataset = population(seed % 12, 11, 5)
    goal = rng.choice(goals)
    keys = {"goal": goal} if goal == "mirror" else {"weights": goal, "coverage": rng.choice(["single", "prop"])}
    keys |= random_feedback(rng, people)
    size = rng.randint(1, 5)
    if limits:
        keys |= random_limits(rng, people, size, keys)
    return dataset, {"size": size, "seed": seed, **keys}, Reference(people, size, **keys)
