"""Sets synthetic items on a page, with the headings and furniture that publishers use."""

import random
from collections.abc import Sequence

from storytree.text.intake import Article
from storytree.training.corpus import Example

_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_GREETINGS = (
    "Good morning.",
    "Good morning, here is the news that you need to start {day}.",
    "Hello and welcome to the briefing for {day}.",
    "Here are the top stories this {day}.",
    "Happy {day}! We have plenty to get through, so let's begin.",
    "Want this in your inbox? Sign up here.",
    "It has been a busy few days. These are the stories that caught our eye.",
    "A look at what happened this week, and what is coming next.",
    "Today we cover {label}, {label} and more.",
)
SIGN_OFFS = (
    "That's all for today. Thanks for reading.",
    "Have a great weekend, and see you next week.",
    "Got a tip or a question? Get in touch with the newsroom.",
    "Sign up to get this briefing every weekday morning.",
    "Enjoyed this? Forward it to a friend.",
)
SECTIONS = (
    "In other news",
    "Also today",
    "What else we're watching",
    "In brief",
    "Quick hits",
    "Elsewhere",
    "And finally",
    "Sport",
    "Business",
    "Around the world",
)
LINKS = ("Meanwhile,", "Elsewhere,", "In other news,", "Separately,", "And", "Also,", "Finally,")
ADVERTS = ("Advertisement", "Read more", "Subscribe now for full access to our journalism.")
_HEADINGS = {
    "none": 30,
    "title": 22,
    "numbered title": 9,
    "numbered label": 7,
    "label": 10,
    "weekday": 3,
    "inline": 8,
    "bullet": 4,
    "ornament": 3,
    "numbered": 4,
}


class Typesetter:
    def __init__(self, rng: random.Random) -> None:
        self._random = rng

    def chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def style(self) -> str:
        return self._random.choices(list(_HEADINGS), list(_HEADINGS.values()))[0]

    def _label(self, title: str, most: int = 4) -> str:
        words = [word.strip('.,:;"“”') for word in title.split()[:25]]
        size = self._random.randint(1, most)
        at = self._random.randrange(max(1, len(words) - size))
        label = " ".join(word for word in words[at : at + size + 1] if len(word) > 2) or "News"
        return label[0].upper() + label[1:]

    def headed(self, lines: list[str], title: str, style: str, place: int) -> list[str]:
        title = title if len(title) < 120 and title[-1] != "." else self._label(title, 9)
        label, number = self._label(title), f"{place + 1}."
        above = {
            "title": title,
            "numbered title": f"{number} {title}",
            "numbered label": f"{number} {label}",
            "label": label.upper() if self.chance(0.15) else label,
            "weekday": _WEEKDAYS[place % 7],
            "ornament": "* * *",
        }
        if style in above:
            return [above[style], *lines]
        inline = label + self._random.choice(("::::.", "::: –"))[self._random.randrange(5)]
        before = {"inline": f"{inline} ", "bullet": "• ", "numbered": f"{number} "}
        return [before.get(style, "") + lines[0], *lines[1:]]

    def preamble(self, titles: list[str]) -> list[str]:
        if self.chance(0.6):
            return []
        lines = self._random.sample(_GREETINGS, self._random.randint(1, 2))
        day, label = self._random.choice(_WEEKDAYS), self._label(self._random.choice(titles))
        lines = [line.format(day=day, label=label) for line in lines]
        return lines + (
            [self._label(title, 7) for title in titles[:4]] if self.chance(0.25) else []
        )

    def page(
        self, items: list[list[str]], lead: Article, is_roundup: bool, preamble: Sequence[str] = ()
    ) -> Example:
        gap = self._random.choice(("\n\n", "\n\n", "\n"))
        text, starts = "".join(line + gap for line in preamble), []
        for lines in items:
            starts.append(len(text))
            text += "".join(line + gap for line in lines)
        article = lead._replace(text=text)
        is_roundup &= len(items) > 1
        return Example(article, is_roundup, starts if is_roundup else None)
