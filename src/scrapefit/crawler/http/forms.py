"""A page's form as a request. These are pure functions, so they run on workers too."""

import hashlib

from scrapefit.crawler.request import Pairs, Request
from scrapefit.crawler.secrets import Secrets
from scrapefit.job.forms import FormStep
from scrapefit.page.forms.encoding import urlencoded
from scrapefit.page.forms.submission import Submission, submit, submit_by
from scrapefit.page.page import Page
from scrapefit.page.query.engine import Node


def form_request(page: Page, step: FormStep, *, secrets: Secrets, headers: Pairs = ()) -> Request:
    """The step's values are sent as they are, so its holes must be filled. Raises a `FormError`."""
    submission = submit(page, within=step.within, fill=step.fill, click=step.click)
    return request_for(submission, page.url, secrets=secrets, headers=headers)


def button_request(page: Page, node: Node, *, secrets: Secrets, headers: Pairs = ()) -> Request | None:
    """What a click on the node sends. None if it is no submit button or postback link, or is disabled."""
    submission = submit_by(page, node)
    return submission and request_for(submission, page.url, secrets=secrets, headers=headers)


def request_for(submission: Submission, page_url: str, *, secrets: Secrets, headers: Pairs) -> Request:
    request = Request(submission.action, headers=headers, encoding=submission.encoding, referrer=page_url)
    if not submission.is_post:
        query = urlencoded(submission.fields, submission.encoding)
        return request._replace(url=f"{submission.action.partition('?')[0]}?{query}")
    masked = [(name, secrets.hide_field(value)) for name, value in submission.fields]
    variant = hashlib.blake2b(ascii(masked).encode(), digest_size=16).hexdigest()
    return request._replace(form=tuple(submission.fields), enctype=submission.enctype, variant=variant)
