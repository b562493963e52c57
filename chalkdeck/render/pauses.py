"""`. . .` becomes a mark after which deck.js hides everything until a key is pressed.

A mark, unlike a wrapper, can stand inside a list, a table or the author's own HTML.
"""

import re

from chalkdeck.course.pieces import BLOCK, Line, Pieces, RawHtml

_MARK = RawHtml('<span class="fragment pause"></span>')
_ITEM_OR_ROW = re.compile(r"\s*(?:(?:[-+*]|[0-9]+[.)]) |\|)")


def with_pause_marks(lines: list[Line], pieces: Pieces) -> list[Line]:
    marked: list[Line] = []
    pause: Line | None = None
    last_text = 0
    in_list_or_table = False
    for line in lines:
        if line.text.strip() == ". . .":
            pause = line
        elif not line.text.strip():
            marked.append(line)
        else:
            is_item = bool(_ITEM_OR_ROW.match(line.text))
            if pause and is_item and in_list_or_table and "![" not in marked[last_text].text:
                # At the end of the item or the cell before, so that the list or table goes on.
                text, place = marked[last_text]
                end = len(text.rstrip("| ")) if text.lstrip().startswith("|") else len(text)
                marked[last_text:] = [Line(text[:end] + pieces.token(_MARK) + text[end:], place)]
            elif pause:
                margin = pause.text.partition(".")[0]
                marked += [
                    Line(margin + pieces.token(_MARK, BLOCK), pause.place),
                    Line("", pause.place),
                ]
            in_list_or_table = is_item or (in_list_or_table and line.text.startswith(" "))
            pause, last_text = None, len(marked)
            marked.append(line)
    return marked
