"""The rules for an HTML or XML page."""

from collections.abc import Sequence

from scrapefit.author.drafting.draft import Draft, Entry
from scrapefit.author.drafting.examples import Example
from scrapefit.author.drafting.fields import FieldFinder
from scrapefit.author.drafting.paging import next_selector
from scrapefit.author.drafting.subjects import CardSubject, Subject, TableSubject, holding, subjects
from scrapefit.author.suggest.overview import table_selector
from scrapefit.author.suggest.spots import PageSpot
from scrapefit.extract.pairs import read_pairs
from scrapefit.page.describe.naming import exact_selector, group_selectors
from scrapefit.page.element import Element
from scrapefit.page.page import Page
from scrapefit.phrases import counted

_LEAST_WEIGHT = 3  # below this, repeats are paragraphs or a menu


def page_rules(page: Page, examples: Sequence[Example]) -> Draft | None:
    found = subjects(page)
    subject = holding(found, page, examples) if examples else next(iter(found), None)
    is_one_record = isinstance(subject, TableSubject) and subject.is_pairs
    is_no_list = subject is None or is_one_record or subject.weight < _LEAST_WEIGHT
    if is_no_list and (record := _record_rules(page, examples, found)):
        return record
    if subject is None:
        return None
    draft = (
        _card_rules(page, subject, examples)
        if isinstance(subject, CardSubject)
        else _table_rules(page, subject, examples)
    )
    if draft and (css := next_selector(page)):
        draft.entries["next"] = Entry(css, "followed to the last page")
    return draft


def _card_rules(page: Page, subject: CardSubject, examples: Sequence[Example]) -> Draft | None:
    css = exact_selector(subject.cards) or min(group_selectors(subject.cards), key=lambda css: len(page.select(css)))
    cards = [Element(page, node) for node in page.select(css)]
    finder = FieldFinder(page, cards)
    if not finder.add_examples(examples):
        return None
    finder.add_all()
    draft = Draft({"rows": Entry(css, f"{counted(len(cards), 'row')} on this page")})
    if finder.fields.entries:
        draft.entries["fields"] = Entry(finder.fields, "each is read inside its row")
    return draft


def _table_rules(page: Page, subject: TableSubject, examples: Sequence[Example]) -> Draft:
    table, rows = subject.table, subject.table.rows
    css, count, notes = table_selector(table, page), rows.count, []
    if len(pieces := subject.pieces) > 1 and (together := _selector_of(pieces)):
        css, count = together, sum(piece.table.rows.count for piece in pieces)
    elif len(subject.alike) > 1 and (together := _selector_of(subject.alike)):
        notes.append(f"{len(subject.alike)} tables have these columns. To stack them, select: {together}")
    draft = Draft({"table": Entry(css, f"{counted(count, 'row')}: {', '.join(rows.data_names)}")}, notes)
    if link := _link_column(subject):
        draft.entries["fields"] = Entry(link, "read in each row of the table")
    renamed = Draft()
    for example in examples:
        free = [name for name in rows.data_names if name not in renamed.entries]
        column = max(free, key=lambda name: (subject.fit(example, name), name == example.name), default="")
        if column and example.name not in rows.columns and (example.name != "link" or not link):
            renamed.entries[column] = Entry(example.name, example.value)
    if renamed.entries:
        draft.entries["dataset"] = Entry(Draft({"rename": Entry(renamed)}))
    return draft


def _selector_of(tables: Sequence[TableSubject]) -> str | None:
    return exact_selector([subject.table.element for subject in tables])


def _link_column(subject: TableSubject) -> Draft | None:
    """The first link that leads somewhere else in each row: most likely to the row's own page."""
    page = subject.table.element.page
    rows = [Element(page, node) for node in subject.table.row_nodes[:20]]
    links = [inner for inner in rows[0].subtree if inner.tag == "a" and inner.text]
    for link in links[:4]:
        href = page.attribute(link.node, "href") or ""
        finder = FieldFinder(page, rows)
        if not link.attrs.get("href", "#").startswith(("#", "javascript:")):
            finder.add("link", PageSpot(href, link, rows[0], "::attr(href)"))
        if finder.is_distinct():
            return finder.fields
    return None


def _record_rules(page: Page, examples: Sequence[Example], found: Sequence[Subject]) -> Draft | None:
    """A page about one thing."""
    finder = FieldFinder(page, None)
    if not finder.add_examples(examples):
        return None
    tables = {subject.table.element.node for subject in found if isinstance(subject, TableSubject) and subject.is_pairs}
    holders = [Element(page, node) for node in page.select("table, dl") if node in tables or page.tag(node) == "dl"]
    holders = [holder for holder in holders if holder.tag == holders[0].tag]
    marked = [Element(page, node) for node in page.select("[itemprop]:not([itemscope], :has([itemprop]))")]
    if not (examples or holders or marked):
        return None
    for element in [*(Element(page, node) for node in page.select("h1")[:1]), *marked[:20]]:
        content = element.attrs.get("content")
        finder.add(None, PageSpot(content or element.text, element, None, "::attr(content)" if content else ""))
    draft = Draft(notes=["The page is one row."])
    if finder.fields.entries:
        draft.entries["fields"] = Entry(finder.fields)
    if (pairs := read_pairs(page, [holder.node for holder in holders])) and (css := exact_selector(holders)):
        draft.entries["pairs"] = Entry(css, ", ".join(pairs))
    return draft if draft.entries else None
