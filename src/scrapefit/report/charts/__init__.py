"""Charts. The browser draws them, so that labels in any script show."""
