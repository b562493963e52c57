"""Which PDFs a site holds. Each is listed under a digest of what it was printed from."""

from chalkdeck.inputs import digest
from chalkdeck.publish.site import Site

ASSETS, INDEX, PDF = "_assets", "_index", "_pdf/"  # No lesson's name starts with an underscore.


def pdf_owner(site: Site, lesson: str) -> str:
    sources = [site.entries[owner].files for owner in (lesson, ASSETS) if owner in site.entries]
    return f"{PDF}{lesson}/{digest(ascii([sorted(files.items()) for files in sources]).encode())}"


def withdraw_outdated_pdfs(site: Site) -> list[str]:
    """Returns the paths of those that it deleted. The site reports any that it sets aside."""
    outdated = {
        owner: entry
        for owner, entry in site.entries.items()
        if owner.startswith(PDF)
        and (
            owner != pdf_owner(site, owner.removeprefix(PDF).rpartition("/")[0])
            or site.why_not_holding(owner, entry)
        )
    }
    site.withdraw(*outdated)
    paths = [path for entry in outdated.values() for path in entry.files]
    return [f"{site.name}/{path}" for path in paths if path not in site.moved_out]
