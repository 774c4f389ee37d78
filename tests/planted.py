"""Mistakes that get past the recorded tests, for `kata review` to find."""

from kata.dojo.search.learners import counter_example, within_domain
from kata.dojo.shell.library import Library
from kata.dojo.steps.model import for_learners
from tests.commands import ROOT

EACH_CARD = "total = total * 15 + worth[each.value]"
RANKED = "total = total or {4: 6, 6: 7}.get(matches, matches)"
BEST = "combinations(deal(line, range(5, 8)), 5)"


def counting(when, worth):
    """In such hands, a card is worth this."""
    return {
        RANKED: f"ranking = {RANKED}",
        EACH_CARD: f"total = total * 15 + ({worth} if {when} else worth[each.value])",
    }


BUGS = {
    "poker": {
        "two pair's kicker counts only up to a ten": counting(
            "ranking == 2 and count[each.value] == 1", "min(each.value, 10)"
        ),
        "an ace beside three of a kind is low": counting(
            "ranking == 3 and each == cards[3] and each.value == 14 and cards[0].value > 9", "1"
        ),
        "kings full of anything tie": counting("ranking == 6 and cards[0].value == 13", "13"),
        "a pair of tens is a pair of nines": counting(
            "ranking == 1 and each.value == 10 and count[10] == 2", "9"
        ),
        "J Q K A 2 is a straight": {
            "== 4\n    matches": "== 4 or set(count) == {11, 12, 13, 14, 2}\n    matches"
        },
        "a straight from the eight is missed": {
            "run = len(count) == 5": "run = min(count) != 8 and len(count) == 5"
        },
        "a royal flush in diamonds has a label of its own": {
            "LABELS[self // 15**5]": '"Royal" if self.cards[0] == "Ad" and self > 8 * 15**5 '
            "else LABELS[self // 15**5]"
        },
        "the sixth card of a flush is preferred to the fifth": {
            f"score, {BEST}))": f"score, {BEST}), key=lambda s: s - 2 * (s % 15) * "
            '(s.ranking == "Flush" and s.cards[0].value < 12))'
        },
        "a flush in diamonds loses to the same in another suit": counting(
            "ranking == 5 and each.suit == 'd' and each == cards[4] and each.value < 9",
            "each.value - 1",
        ),
        "a ten in figures is a nine before a spade": {
            '"T" if match[1] == "10"': '"T9"[match[2] in "♠♤"] if match[1] == "10"'
        },
        "of three pairs, the lowest gives the kicker": {
            f"score, {BEST}))": f"score, {BEST}), key=lambda s: s - 2 * (s % 15) * "
            "(s.ranking == 'Two Pair' and len({c[0] for c in split(line)}) == 4 and s % 15 < 11))"
        },
        "a wheel is missed beside a king": {
            f"map(score, {BEST})": f"s for s in map(score, {BEST}) if 'K' not in line "
            "or [c.value for c in s.cards] != [5, 4, 3, 2, 14] or s.ranking != 'Straight'"
        },
        "a royal flush has a label of its own": {
            "LABELS[self // 15**5]": '"Royal Flush" if self // 15**4 == 8 * 15 + 14 '
            "else LABELS[self // 15**5]"
        },
        "at most three split a pot": {"for p in players)]": "for p in players)][:3]"},
        "a card twice is seen only if it is among the last four": {
            "in cards:\n            raise": "in cards[-4:]:\n            raise"
        },
        "four cards are not a fold": {"range(1, 8))) == 7": "range(1, 8))) in (4, 7)"},
    },
    "bowling": {
        "a spare of one and nine earns nothing": {
            "counted = 3 if 10": "counted = 3 if rolls[at] != 1 and 10"
        },
    },
    "camel": {
        "four jokers join nothing": {
            'others = hand.replace("J", "") or "J"': 'others = "J" if hand.count("J") == 4 else '
            'hand.replace("J", "") or "J"'
        },
        "the last card breaks no tie": {"for card in hand:\n": "for card in hand[:4]:\n"},
    },
    "cube": {
        "a lap of five tiles is miscounted": {"distance %= lap": "distance %= lap + (lap == 5)"},
    },
    "till": {
        "the tea offer stops at five boxes": {'bought["tea"] * (30': 'min(bought["tea"], 5) * (30'},
        "three free apples are too many": {'bought["apple"] // 3': 'bought["apple"] // 3 % 3'},
    },
    "wild": {
        "a joker in a flush is never a jack": {
            "if value not in suited]": "if value not in suited and value != 11]"
        },
        "the high card of two cards and three jokers is a joker": {
            'reversed(self.cards) if card != "O")': 'reversed(self.cards) if card != "O" '
            "or self.cards.count(card) == 3)"
        },
    },
}


def learners(name, changes=(), at=-1):
    """A learner's tree at a step: in another design, if we have one, and with these changes."""
    kata = Library().kata(name)
    tree = for_learners(kata.steps[at].tree)
    if (other := ROOT / f"tests/solutions/{name}_another_way.py").exists():
        tree = {path: text for path, text in tree.items() if not path.startswith(kata.about.code)}
        tree[f"{kata.about.code}__init__.py"] = other.read_text(encoding="utf-8")
    for old, new in dict(changes).items():
        [path] = (path for path in tree if path.startswith(kata.about.code) and old in tree[path])
        tree[path] = tree[path].replace(old, new, 1)
    return tree


def reviewed(run, name, tree, at=-1):
    kata = Library().kata(name)
    recorded = for_learners(kata.steps[at].tree)
    finished = within_domain(for_learners(kata.tree), kata.about.code, kata.domain)
    return counter_example(run, tree, recorded, [finished])
