import sys

from benchmarks import commands, crawling, joining, models, reading, rendering, streaming, tracking

SECTIONS = {
    section.__name__: section
    for section in (
        *(reading.tables, reading.records, reading.files, reading.growth),
        *(crawling.listings, crawling.details, crawling.latency, crawling.scale, crawling.cluster, rendering.clicks),
        *(streaming.many_rows, streaming.many_steps, streaming.many_pages),
        *(joining.joins, tracking.year),
        *(commands.start_up, commands.authoring, commands.modelling),
        *(models.million, models.coverage, models.drift),
    )
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(SECTIONS):
        sys.exit(f"No section {unknown.pop()!r}. Choose from: {', '.join(SECTIONS)}")
    for name in sys.argv[1:] or SECTIONS:
        print(f"\n{name}", flush=True)
        SECTIONS[name]()
