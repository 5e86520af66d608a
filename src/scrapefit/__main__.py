from scrapefit.cli import console_script

console_script()
