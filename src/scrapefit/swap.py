"""Several files of one folder, replaced in one step.

A file system renames one thing at a time. So the files' names first become links through one link, `current`, which
leads to the old files. One rename turns it to the new ones. Then each link gives way to the file that it leads to:

    dataset.csv -> .scrapefit-update/current/dataset.csv
    .scrapefit-update/current -> old, and then -> new

Wherever that is cut off, any program finds all the old files or all the new ones. Where there are no links, as on
Windows, the one step is to rename `new` to `current`, and whoever comes next finishes moving the files out of it.
"""

import os
import shutil
from collections.abc import Collection
from pathlib import Path

_WORK = ".scrapefit-update"


def drafts_of(folder: Path) -> Path:
    """Where the folder's new files are to be written."""
    drafts = folder / _WORK / "new"
    drafts.mkdir(parents=True, exist_ok=True)
    return drafts


def commit(folder: Path, *, obsolete: Collection[str] = ()) -> None:
    """Put the drafts in place, and take the `obsolete` files away. The caller holds the folder's lock."""
    work, drafts = folder / _WORK, drafts_of(folder)
    written = sorted(draft.name for draft in drafts.iterdir())
    removed = [name for name in sorted(obsolete) if name not in written and (folder / name).exists()]
    for name in written:
        _flush(drafts / name)
    _flush(drafts)
    if _link_old_files(folder, [*written, *removed]):
        for name in [*written, *removed]:
            _point(folder / name, to=f"{_WORK}/current/{name}", work=work)
        _flush(folder)
        _point(work / "current", to="new", work=work)
    else:
        drafts.rename(work / "current")
        for name in removed:
            (folder / name).unlink()
    _flush(work)
    settle(folder)


def settle(folder: Path) -> None:
    """Make plain files of whatever `current` holds, old or new, and clear the rest away."""
    work = folder / _WORK
    if not work.is_dir():
        return
    current = (work / "current").resolve()
    if current.is_dir() and current.parent == folder.resolve() / _WORK:  # a link to elsewhere is none of ours
        for file in sorted(current.iterdir()):
            file.replace(folder / file.name)
        for path in folder.iterdir():
            if path.is_symlink() and path.readlink().parent == Path(_WORK, "current"):
                path.unlink()
        _flush(folder)
    shutil.rmtree(work)


def is_half_moved(folder: Path) -> bool:
    """Whether the folder needs `settle` before it is read. That happens only where there are no links."""
    current = folder / _WORK / "current"
    return current.is_dir() and not current.is_symlink()


def _link_old_files(folder: Path, names: list[str]) -> bool:
    """Make `current` lead to the files as they are now. False if the file system cannot."""
    if os.name == "nt":
        return False
    old = folder / _WORK / "old"
    old.mkdir()
    try:
        for name in names:
            if (folder / name).exists():
                (old / name).hardlink_to((folder / name).resolve())
        _flush(old)
        old.with_name("current").symlink_to("old")
    except OSError:
        return False
    _flush(old.parent)
    return True


def _point(link: Path, *, to: str, work: Path) -> None:
    (work / "link").symlink_to(to)
    (work / "link").replace(link)


def _flush(path: Path) -> None:
    """Have a file, or a folder's list of names, on the disk before the next step, in case the power fails."""
    if path.is_dir() and os.name == "nt":
        return
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
