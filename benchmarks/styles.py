"""How a site writes its pages. Its number draws the language, the tables' columns and the habits of its markup."""

import random
from dataclasses import dataclass
from datetime import date, timedelta


@dataclass(frozen=True)
class Language:
    code: str
    words: str
    money: str
    dates: tuple[str, ...]
    has_decimal_comma: bool = False


LANGUAGES = (
    Language("en", "alder birch cedar damson elm fir gorse hazel ivy juniper larch", "${}", ("%Y-%m-%d", "%b %d, %Y")),
    Language("de", "Ahorn Birke Eibe Erle Esche Föhre Kiefer Lärche Nußbaum Rüster", "{} €", ("%d.%m.%Y",), True),
    Language("ko", "소나무 은행 단풍 벚꽃 느티 버들 참나무 자작 동백 목련", "{}원", ("%Y.%m.%d", "%Y년 %m월 %d일")),
)
_OTHER_COLUMNS = ("word", "phrase", "count", "large", "measure", "change", "share")
_SWAPPED_MARKS = str.maketrans(",.", ".,")


class Style:
    def __init__(self, site):
        luck = random.Random(f"site {site}")
        self.language = LANGUAGES[site % len(LANGUAGES)]
        self.columns = (luck.choice(["word", "link"]), "serial", *luck.choices(_OTHER_COLUMNS, k=6), "money", "day")
        self.indent = luck.choice(["", "\n        "])
        self.has_classes = luck.random() < 0.5
        self.gaps = luck.choice([0, 0.03])  # the share of figures that are missing
        self.blurb_words = luck.randrange(15, 45)
        self.menu_items = luck.randrange(120, 280)
        self._words = self.language.words.split()
        self._date_format = luck.choice(self.language.dates)

    def words(self, luck, count):
        return " ".join(luck.choices(self._words, k=count))

    def number(self, value, pattern=","):
        written = format(value, pattern)
        return written.translate(_SWAPPED_MARKS) if self.language.has_decimal_comma else written

    def money(self, value, pattern=","):
        return self.language.money.format(self.number(value, pattern))

    def cell(self, kind, luck, row):
        match kind:
            case "word":
                return self.words(luck, 1)
            case "phrase":
                return self.words(luck, 2)
            case "link":
                return f'<a href="/item/{row}">{self.words(luck, 2)}</a>'
            case "serial":
                return str(row)
            case "day":
                return (date(2010, 1, 1) + timedelta(luck.randrange(5000))).strftime(self._date_format)
        return "–" if luck.random() < self.gaps else self._figure(kind, luck)

    def _figure(self, kind, luck):
        match kind:
            case "count":
                return str(luck.randrange(1000))
            case "large":
                return self.number(luck.randrange(10**7))
            case "measure":
                return self.number(luck.random() * 100, ".2f")
            case "change":
                return self.number(luck.gauss(0, 5), ".3f")
            case "share":
                return self.number(luck.random(), ".1%")
        return self.money(luck.random() * 5000, ",.2f")
