"""Small made-up inputs."""

import random

import podium
from podium.config.evaluation import EvaluationOptions
from podium.evaluation.evaluate import check

# Groups: tea 5, north 4, cat 3, south 2, coffee 1, dog 1. The pets of d and f are unknown.
SIX = [
    {"id": "a", "home": "north", "drink": "tea", "pet": "cat"},
    {"id": "b", "home": "north", "drink": "tea", "pet": "cat"},
    {"id": "c", "home": "north", "drink": "tea", "pet": "dog"},
    {"id": "d", "home": "north", "drink": "coffee"},
    {"id": "e", "home": "south", "drink": "tea", "pet": "cat"},
    {"id": "f", "home": "south", "drink": "tea"},
]


def dataset_of(people):
    columns = {name: {"kind": "category", "role": "diversify"} for row in people for name in row if name != "id"}
    return podium.load(people, grouping={"columns": columns})


def instance_of(people, **options):
    return check(dataset_of(people), EvaluationOptions.parse(options))


def crowd(count, properties=8, seed=0):
    draw = random.Random(seed)
    return [
        {"id": f"person{at}"}
        | {f"q{q}": draw.choice("aabcd") for q in range(properties) if not q or draw.random() < 0.8}
        for at in range(count)
    ]


def rated(people=24, items=12, seed=0):
    """Everyone rates the items place0 and place1, and some of the others."""
    draw = random.Random(seed)
    ratings = [
        {
            "user": f"person{at}",
            "item": f"place{item}",
            "rating": draw.randint(1, 5),
            "text": " ".join(draw.sample(["soup", "terrace", "waiter", "noise", "wine"], 2)),
            "useful": draw.randint(0, 9),
        }
        for at in range(people)
        for item in range(items)
        if item < 2 or draw.random() < 0.5
    ]
    return ratings, [{"item": f"place{item}", "category": "ABC"[item % 3]} for item in range(items)]
