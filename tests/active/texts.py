"""Seeded texts on made-up topics."""

import random

LATIN = "abcdefghijklmnopqrstuvwxyz"
HAN = "".join(map(chr, range(0x4E00, 0x5600)))


def topics(count, shares=(1, 1, 1), seed=0, letters=LATIN, clarity=0.35):
    """Texts and their labels. `clarity` is the share of the words that belong to the topic."""
    words = random.Random(0)
    length, space = (6, " ") if letters == LATIN else (2, "")

    def vocabulary(size):
        return ["".join(words.choices(letters, k=length)) for _ in range(size)]

    common = vocabulary(200)
    own = [vocabulary(25) for _ in shares]
    chance = random.Random(seed)
    numbers = chance.choices(range(len(shares)), shares, k=count)
    texts = [
        space.join(
            chance.choice(own[n] if chance.random() < clarity else common) for _ in range(12)
        )
        for n in numbers
    ]
    return texts, [f"topic {n}" for n in numbers]


def answer(learner, labels, rounds, step):
    """Gives the ids that it asked for, in order."""
    asked = []
    for _ in range(rounds):
        ids = learner.query(step)
        learner.teach(ids, [labels[i] for i in ids])
        asked += ids
    return asked
