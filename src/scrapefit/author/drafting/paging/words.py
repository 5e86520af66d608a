"""What sites write on the links between their pages."""

import re

PAGE_WORDS = "page|seite|página|pagina|strona|stránka|sida|side|sivu|oldal|sayfa|страница|σελίδα|trang|페이지|ページ|页"
_NEXT_WORDS = (
    "next|weiter|vor|vorwärts|nächste[rs]?|suivante?s?|siguientes?|sig|següent|successiv[aeio]|succ|avanti|prossima"
    "|próxim[ao]s?|seguinte|volgende|nästa|neste|næste|seuraava|następn[ae]|dalej|další|ďalšia|ďalej|következő|sonraki"
    "|ileri|următo(?:area|r)|înainte|sljedeća|sledeća|naslednja|järgmine|kitas|nākamā|далее|дальше|впер[её]д|след"
    "|следующ(?:ая|ие|ий)|наступна|далі|следваща|επ[όο]μεν[ηοα]|التالي|التالية|הבא|بعدی|अगला|ถัดไป|berikutnya|selanjutnya"
    "|tiếp(?: theo)?|sau|다음|次へ|次|次の|下一?[页頁]|后一?页"
)
_OLDER_WORDS = (
    "older|earlier|ältere|plus anciens|(?:más )?antigu[ao]s|mais antig[ao]s|meno recenti|oudere|äldre|starsze"
)
_NOUNS = (
    rf"{PAGE_WORDS}|results?"
    r"|posts?|entries|articles|items|products|stories|beiträge|artikel|einträge|entradas|articoli|berichten|inlägg|\d+件?"
)

SAYS_NEXT = re.compile(
    rf"\W*(?:(?:go )?to (?:the )?|zur |show )?(?:(?:{_NOUNS}) )?"
    rf"(?:{_NEXT_WORDS}|{_OLDER_WORDS})(?: ?(?:{_NOUNS})){{0,2}}\W*",
    re.IGNORECASE,
)
# These lead to a next page only if the address bears it out. On a blog, previous entries are older ones.
SAYS_MORE = re.compile(
    rf"\W*(?:(?:(?:load|show|see|view) )?more(?: (?:{_NOUNS}))?|previous (?:posts|entries)|더 ?보기|mehr laden)\W*",
    re.IGNORECASE,
)
SAYS_ELSEWHERE = re.compile(
    r"\b(?:prev(?:ious)?|newer|first|last|all|end|zurück|neuere|letzte|alle|précédente?|dernière|anterior|última?o?"
    r"|ultima|vorige|laatste|назад|последняя|конец)\b|이전|마지막|끝|처음|上一[页頁]|[尾末]页|前へ|最後",
    re.IGNORECASE,
)
SHOWS_ALL = re.compile(r"(?:limit|page|size|show|view)\w*[=/_-]?all\b", re.IGNORECASE)
STEP_ARROWS = ("›", ">", "→", "▶", "►", "❯", "⟩", "〉", "＞", "▸", "⇒", "->")
LEAP_ARROWS = ("»", ">>", "››", "≫")  # the last page, where the bar has a single arrow too
NOT_OF_PAGES = {"carousel", "slider", "slick", "swiper", "owl", "calendar", "month", "datepicker", "lightbox", "bx"}
