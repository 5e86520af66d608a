from scrapefit.cli import main

main(prog_name="scrapefit")
