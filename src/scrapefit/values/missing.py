"""What a cell says when it has no value."""

_DASHES = ("-", "--", "–", "—", "―", "−")
_SPREADSHEET_ERRORS = ("#n/a", "#nv", "#div/0!", "#value!", "#wert!", "#ref!", "#num!", "#name?")
MISSING_WORDS = frozenset({"", "na", "n/a", "n.a.", "none", "null", "nan", *_DASHES, *_SPREADSHEET_ERRORS})
