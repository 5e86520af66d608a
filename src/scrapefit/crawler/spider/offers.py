"""The values of `each: {name: {from: SELECTOR}}`, which a page offers."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from scrapefit.crawler.errors import FetchError
from scrapefit.crawler.request import Request
from scrapefit.crawler.spider.plan import Plan
from scrapefit.crawler.spider.submit import step_request
from scrapefit.crawler.spider.templates import Values, fill_step
from scrapefit.crawler.urls import origin_of
from scrapefit.errors import CrawlError, PageError
from scrapefit.extract.reading import Reading
from scrapefit.job.pages import MAX_START_PAGES
from scrapefit.job.rules import FieldRule
from scrapefit.job.templates import names_in
from scrapefit.page.forms.form import forms_of
from scrapefit.page.look import Name
from scrapefit.page.payload import Payload


class Offers:
    def __init__(
        self,
        plan: Plan,
        level: int,
        fetch: Callable[[Request], Payload],
        request_for: Callable[[str, Values], Request],
    ) -> None:
        self._block, self._secrets, self._level = plan.blocks[level], plan.secrets, level
        self._fetch, self._request_for = fetch, request_for
        self._found: dict[tuple[str, str], list[str]] = {}

    def combined(self, template: str, given: Iterable[Values], written: Mapping[str, Sequence[str]]) -> list[Values]:
        """Each combination of the written values, with every value on offer for it, in the job's order.

        All are found before any is crawled, since finding them may disturb a search in the server's session.
        """
        places = {name: {value: at for at, value in enumerate(values)} for name, values in written.items()}
        ranked = [(values, {name: places[name][values[name]] for name in written}) for values in given]
        for name in (name for name, each in self._block.each.items() if each.source):
            ranked = [
                ({**values, name: value}, {**ranks, name: at})
                for values, ranks in ranked
                for at, value in enumerate(self._offered(name, template, values))
            ]
            if not ranked:
                raise self._error(name, f"`{self._block.each[name].source}` finds no value on any of its pages.")
            if len(ranked) > MAX_START_PAGES:
                raise self._error(name, f"these values make more than {MAX_START_PAGES:,} pages, the limit.")
        ranked.sort(key=lambda item: [item[1].get(name, 0) for name in self._block.each])
        return [values for values, _ in ranked]

    def _offered(self, name: str, template: str, values: Values) -> list[str]:
        each = self._block.each[name]
        known = dict.fromkeys(self._block.each, "") | dict(values)
        request = self._request_for(template, known) if not each.url else self._own_page(each.url, template, known)
        steps = 0 if each.url else self._steps_before(name, values)
        sent = [fill_step(step, values, secrets=None).model_dump() for step in self._block.submit[:steps]]
        if self._block.submit and not request.has_body:
            request = request._replace(variant=repr(sent))  # the other steps' values do not change this page
        key = (name, request.key(self._secrets))
        if key not in self._found:
            try:
                self._found[key] = self._values_on(name, request, steps, values)
            except (FetchError, PageError) as error:
                raise self._error(name, f"{request.url} gives no values: {error}.") from None
        return self._found[key]

    def _own_page(self, url: str, template: str, values: Values) -> Request:
        """A path is on the site of the block's own address."""
        if url.startswith("/") and not url.startswith("//"):
            url = origin_of(self._request_for(template, values).url) + url
        return self._request_for(url, values).without_body()._replace(variant="")

    def _steps_before(self, name: str, values: Values) -> int:
        """A list may be filled only once another has been chosen from, so the steps before its own are sent first."""
        for number, step in enumerate(self._block.submit):
            holes = names_in([step.fill, step.click])
            if name in holes or any(hole not in values for hole in holes):
                return number if name in holes else 0
        return 0

    def _values_on(self, name: str, request: Request, steps: int, values: Values) -> list[str]:
        block, secrets, key = self._block, self._secrets, request.key(self._secrets)
        reading = Reading(self._fetch(request), block)
        for number in range(steps):
            posting = step_request(reading.page, block, number, values, secrets, request.headers)
            reading = Reading(self._fetch(posting._replace(variant=f"{key} {number}")), block)
        rule = FieldRule(css=block.each[name].source or "", all=True)
        reading = reading.trying(table=None, rows=None, pairs=None, fields={name: rule})
        (found,) = reading.values(rule)
        offered = [text for value in found or () if value is not None and (text := str(value).strip())]
        if not offered and not (steps and self._has_empty_list(reading, name, steps)):
            title = Name.of(reading.page).title if not rule.css.startswith("$") else ""
            raise PageError(reading.why_empty(name).rstrip(".") + (f". The page's title is {title!r}" if title else ""))
        return list(dict.fromkeys(offered))

    def _has_empty_list(self, reading: Reading, name: str, step: int) -> bool:
        """A county may have no towns. Then the control is there, with nothing to choose."""
        controls = [control for control, texts in self._block.submit[step].fill.items() if name in names_in(texts)]
        return any(form.called(control) for form in forms_of(reading.page) for control in controls)

    def _error(self, name: str, cause: str) -> CrawlError:
        return CrawlError(self._secrets.hide(f"{'follow.' * self._level}each.{name}: {cause}"))
