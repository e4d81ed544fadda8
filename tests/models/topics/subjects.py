"""Commit subjects about known areas of work."""

import random

AREAS = {
    "parser": ["grammar", "token", "bracket", "quote"],
    "zorblat": ["socket", "packet", "timeout", "handshake"],
    "invoice": ["tax", "currency", "discount", "refund"],
    "thumbnail": ["image", "crop", "colour", "pixel"],
}
VERBS = ["Add", "Fix", "Update", "Remove", "Improve"]


def subjects(count, seed=0, areas=AREAS):
    """Pairs of an area and a subject about it."""
    chance = random.Random(seed)
    chosen = [chance.choice(list(areas)) for _ in range(count)]
    return [
        (area, f"{chance.choice(VERBS)} the {area} for {' and '.join(chance.sample(areas[area], 2))}")
        for area in chosen
    ]
