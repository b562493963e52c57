"""Notebooks as Jupyter saves them."""

import json

SETTINGS = "---\ntitle: Waves\n---"


def _cell(kind, source, slide_type, tags, metadata):
    metadata = metadata | {"slideshow": {"slide_type": slide_type}, "tags": list(tags)}
    return {"cell_type": kind, "metadata": metadata, "source": source.splitlines(keepends=True)}


def text(source, slide_type="", *tags, **metadata):
    return _cell("markdown", source, slide_type, tags, metadata)


def raw(source, **metadata):
    return _cell("raw", source, "", (), metadata)


def code(source, slide_type="", *tags, stored="STORED", **metadata):
    outputs = [{"name": "stdout", "output_type": "stream", "text": [stored]}]
    made = _cell("code", source, slide_type, tags, metadata)
    return made | {"execution_count": len(stored), "outputs": outputs}


def notebook(*cells, language="python"):
    kernel = {"display_name": language, "language": language, "name": language}
    whole = {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(whole, indent=1, sort_keys=True, ensure_ascii=False) + "\n"
