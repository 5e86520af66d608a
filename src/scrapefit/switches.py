"""The words by which a job turns something on or off."""

SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
