"""What a page says about itself. Words only break ties, since no list has every language."""

import re
from collections.abc import Iterable

_REFUSAL = r"""
    just\sa\smoment | attention\srequired | access\s(?:is\s)?denied | too\smany\srequests | rate.?limit
    | (?:been|are|request)\s(?:blocked|rejected) | unusual\straffic | (?:are\syou|not)\sa\s(?:ro)?bot
    | you\sare\s(?:a\s)?human | checking\syour\sbrowser | \bcaptcha | try\sagain\slater | temporarily\sunavailable
    | under\smaintenance | session\s(?:has\s)?(?:expired|timed) | before\syou\scontinue | quota
    | something\swent\swrong | (?:database|server|internal|unexpected)\serror | error\s(?:has\s)?occurred | api.?key
    | datenbankfehler | fehler\s(?:ist\s)?aufgetreten | später\s(?:erneut|noch) | erreur\s(?:est\ssurvenue|interne)
    | 오류가\s?발생 | 과도한\s?(?:요청|접속) | 이용이\s?(?:제한|일시)
    | zugriff\sverweigert | zu\sviele\sanfragen | einen\smoment | wartungsarbeiten | sitzung\s(?:ist\s)?abgelaufen
    | accès\srefusé | trop\sde\srequêtes | un\sinstant | acceso\sdenegado | demasiadas\s(?:solicitudes|peticiones)
    | accesso\snegato | troppe\srichieste | acesso\snegado | toegang\sgeweigerd | odmowa\sdostępu
    | доступ\s(?:запрещ|ограничен) | слишком\sмного\sзапросов
    | 접근이?\s?(?:거부|차단|제한) | 접속이?\s?(?:차단|제한) | 비정상적인 | 잠시\s?후\s?다시 | 잠시만\s?기다 | 점검\s?중
    | 세션이\s?만료 | アクセスが?(?:拒否|制限|集中) | 访问被拒绝 | 访问过于频繁"""
_NOTHING = r"""
    \b(?:no|zero|0)[\s_]?(?:\w+\s)?(?:results?|items?|records?|products?|matches|entries|data|pages?|posts?|rows)(?![a-z])
    | \bno\s[\w\s]{1,30}\s(?:found|yet|match) | \bnothing\b | not\sfound | \bempty\b | end\sof\s
    | \bkeine\s\w*(?:ergebnis|treffer|artikel|produkt|einträge|daten) | nichts?\sgefunden
    | \baucune?\s(?:résultat|produit|article|donnée|annonce) | introuvable | (?:sin|no\shay)\sresultados
    | no\sse\s(?:han\s)?encontr | nessun\s(?:risultato|prodotto) | nenhum\s(?:resultado|produto) | geen\sresultaten
    | brak\swyników | не\sнайден | (?:결과|자료|데이터|게시물|상품|내역|글)[이가]?\s?(?:없|존재하지\s?않)
    | no\slonger\s(?:available|listed|exists) | been\s(?:removed|deleted|sold) | nicht\smehr\s(?:verfügbar|online)
    | n.est\splus\sdisponible | ya\sno\sestá\sdisponible | 삭제(?:된|되었) | 판매가?\s?(?:완료|종료)
    | 찾을\s?수\s?없 | 존재하지\s?않 | 見つかりません | 該当する | 没有找到 | 暂无 | 没有更多"""
_NO_SUCH_PAGE = r"invalid[\s_]page | page[\w\s]{0,30}out[\s_]of[\s_]range"


def speak_of_refusal(lines: Iterable[str]) -> bool:
    return _say(_REFUSAL, lines)


def speak_of_nothing_found(lines: Iterable[str]) -> bool:
    return _say(f"{_NOTHING} | {_NO_SUCH_PAGE}", lines)


def speak_of_no_such_page(text: str) -> bool:
    return _say(_NO_SUCH_PAGE, [text])


def _say(phrases: str, lines: Iterable[str]) -> bool:
    """The patterns are compiled on first use, which most crawls never come to."""
    return any(re.search(phrases, line, re.IGNORECASE | re.VERBOSE) for line in lines)
