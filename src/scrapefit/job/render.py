"""What a browser does with a page."""

from pydantic import Field

from scrapefit.job.rules import Css
from scrapefit.job.settings import Settings


class Render(Settings):
    wait_for: Css | None = None
    scroll: int = Field(0, ge=0, description="Scroll to the end up to this many times.")
    click: Css | None = Field(None, description="Click this for as long as it is there and adds to the page.")
