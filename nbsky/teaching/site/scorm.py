"""A site as a SCORM 1.2 package, which is the edition that Moodle fully supports. Each lesson has its own record.

The pages' half is `frontend/site/scorm.ts`.
"""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote
from xml.etree import ElementTree

from nbsky.digests import key_of
from nbsky.teaching.site.pages import GENERATOR, Site

_NAMESPACES = {
    "xmlns": "http://www.imsproject.org/xsd/imscp_rootv1p1p2",
    "xmlns:adlcp": "http://www.adlnet.org/xsd/adlcp_rootv1p2",
}
#: The schema's limit.
_MAX_TITLE = 200


def _manifest(site: Site, shared: list[str]) -> bytes:
    """A platform knows a lesson of a new edition by its identifiers, so those follow from its name alone."""

    def add(parent: ElementTree.Element, tag: str, text: str = "", **attributes: str) -> ElementTree.Element:
        child = ElementTree.SubElement(parent, tag, attributes)
        child.text = "".join(filter(str.isprintable, text))[:_MAX_TITLE]
        return child

    root = ElementTree.Element("manifest", {"identifier": f"nbsky-{site.id}", "version": "1", **_NAMESPACES})
    metadata = add(root, "metadata")
    add(metadata, "schema", "ADL SCORM")
    add(metadata, "schemaversion", "1.2")
    lessons = add(add(root, "organizations", default="lessons"), "organization", identifier="lessons")
    add(lessons, "title", site.title)
    resources = add(root, "resources")
    for address, lesson in site.lessons.items():
        name = key_of(address)
        add(add(lessons, "item", identifier=f"lesson-{name}", identifierref=f"page-{name}"), "title", lesson.title)
        page = add(resources, "resource", identifier=f"page-{name}", type="webcontent", href=quote(address))
        page.set("adlcp:scormtype", "sco")
        add(page, "file", href=quote(address))
        add(page, "dependency", identifierref="shared")
    assets = add(resources, "resource", identifier="shared", type="webcontent")
    assets.set("adlcp:scormtype", "asset")
    for address in shared:
        add(assets, "file", href=quote(address))
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True))


def package(site: Site, written: Mapping[str, bytes]) -> bytes:
    manifest = _manifest(site, [address for address in written if address not in site.lessons])
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = GENERATOR.encode()
        for address, content in {"imsmanifest.xml": manifest, **written}.items():
            archive.writestr(address, content)
    return file.getvalue()


def is_package(path: Path) -> bool:
    """Whether nbsky wrote it."""
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return archive.comment == GENERATOR.encode()
