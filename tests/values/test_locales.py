import subprocess
import sys

# One thread is held up inside `import babel`, while the other asks for a language's facts.
RACE = """
import sys, threading, time
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from scrapefit.values.locales import region_of

is_importing = threading.Event()

def hold_up(event, arguments):
    if event == "exec" and getattr(arguments[0], "co_filename", "").endswith("babel/__init__.py"):
        is_importing.set()
        time.sleep(0.3)

sys.addaudithook(hold_up)
importing = ThreadPoolExecutor().submit(import_module, "babel.dates")
assert is_importing.wait(60)
print(region_of("de"))
importing.result()
"""


def test_a_region_is_found_while_another_thread_imports_babel():
    done = subprocess.run([sys.executable, "-c", RACE], capture_output=True, text=True, check=False)
    assert (done.stdout, done.stderr) == ("DE\n", "")
