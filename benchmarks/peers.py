"""The benchmark's crawl as each peer's tutorial writes it: peers.py NAME SITE LISTINGS FOLLOW OUT.csv"""

import asyncio
import logging
import sys

from benchmarks.pages import DETAIL_FIELDS, FIELDS

IN_FLIGHT = 16


def read(selector, fields):
    return {name: selector.css(css if "::" in css else f"{css}::text").get() for name, css in fields.items()}


def with_scrapy(site, starts, follow, out):
    import scrapy
    from scrapy.crawler import CrawlerProcess

    class Spider(scrapy.Spider):
        name = "bench"
        start_urls = starts

        def parse(self, response):
            for card in response.css("div.card"):
                row = read(card, FIELDS)
                row["link"] = site + row["link"]
                if follow:
                    yield scrapy.Request(row["link"], self.detail, cb_kwargs={"row": row})
                else:
                    yield row

        def detail(self, response, row):
            yield row | read(response, DETAIL_FIELDS)

    settings = {
        "CONCURRENT_REQUESTS": IN_FLIGHT,
        "CONCURRENT_REQUESTS_PER_DOMAIN": IN_FLIGHT,
        "DOWNLOAD_DELAY": 0,
        "FEEDS": {out: {"format": "csv", "overwrite": True}},
        "LOG_LEVEL": "ERROR",
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
    }
    process = CrawlerProcess(settings)
    process.crawl(Spider)
    process.start()


async def with_crawlee(site, starts, follow, out):
    from crawlee import ConcurrencySettings, Request
    from crawlee.crawlers import ParselCrawler
    from crawlee.storage_clients import MemoryStorageClient

    in_flight = ConcurrencySettings(IN_FLIGHT, IN_FLIGHT, desired_concurrency=IN_FLIGHT)
    crawler = ParselCrawler(
        concurrency_settings=in_flight, storage_client=MemoryStorageClient(), configure_logging=False
    )

    @crawler.router.default_handler
    async def listing(context):
        found = [read(card, FIELDS) for card in context.selector.css("div.card")]
        found = [row | {"link": site + row["link"]} for row in found]
        if follow:
            await context.add_requests(
                [Request.from_url(row["link"], label="item", user_data={"row": row}) for row in found]
            )
        else:
            await context.push_data(found)

    @crawler.router.handler("item")
    async def detail(context):
        await context.push_data(context.request.user_data["row"] | read(context.selector, DETAIL_FIELDS))

    await crawler.run(starts)
    await crawler.export_data(out)


def with_scrapling(site, starts, follow, out):
    from scrapling.spiders import Spider

    class Bench(Spider):
        name = "bench"
        start_urls = starts
        concurrent_requests = IN_FLIGHT
        logging_level = logging.ERROR

        async def parse(self, response):
            for card in response.css("div.card"):
                row = read(card, FIELDS)
                row["link"] = site + row["link"]
                if follow:
                    yield response.follow(row["link"], callback=self.detail, meta={"row": row})
                else:
                    yield row

        async def detail(self, response):
            yield response.meta["row"] | read(response, DETAIL_FIELDS)

    Bench().start().items.to_csv(out)


PEERS = {
    "Scrapy": with_scrapy,
    "Crawlee": lambda *arguments: asyncio.run(with_crawlee(*arguments)),
    "Scrapling": with_scrapling,
}


def main(name, site, listings, follow, out):
    PEERS[name](site, [f"{site}/list/{page}" for page in range(1, int(listings) + 1)], follow == "True", out)


if __name__ == "__main__":
    main(*sys.argv[1:])
