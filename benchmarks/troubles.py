"""How often the digest names the right kind of trouble: python benchmarks/troubles.py DATA"""

import sys
from collections import Counter
from pathlib import Path

import vihje
from vihje.archive.decisions import Decisions
from vihje.archive.digest.troubles import GRAVITY, OTHER, nameless, troubles
from vihje.archive.story import Story

KINDS = dict(zip("icflmyapsowx", GRAVITY, strict=True))
# Model-labelled: the right kinds of each distinct negative sentence, in the order of the file.
GOLD = {
    "fi": """
        x ls s fcx ao m o pc fx s cs s s o lw s a s s y s y xm x m m mx xc xfo xo my s o ls
        cf yx s sx o x s s m c l s l m l s x x c l f
    """,
    "et": """
        x imx xc x x x x x l x x c x o cfx x x x cx ix x xm xc cx x ax x x ix x x x x cx x x
        a x x cfx x x x x x x cx x x
    """,
}

for language, gold in GOLD.items():
    sentences = {}
    for document in vihje.read(Path(sys.argv[1], f"sentiment/organisations-{language}-test.jsonl")):
        story = Story(0, "", document, Decisions(), [])
        for one in document.organisations:
            if one.sentiment.label == "negative":
                sentences.setdefault(said := story.sentence(one), nameless(said, document))
    counts = Counter()
    for found, letters in zip(troubles([*sentences.values()]), gold.split(), strict=True):
        right = [KINDS[letter] for letter in letters]
        counts["right" if found in right else "missed" if found == OTHER else "wrong"] += 1
        counts["always other"] += OTHER in right
    print(language, len(sentences), dict(counts))
