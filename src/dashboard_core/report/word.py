"""The report as a Word file, in plain styles that a manuscript can take over."""

import io
from collections.abc import Sequence
from typing import Any

import docx
from docx.enum.section import WD_ORIENT, WD_SECTION
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_COLOR_INDEX
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from dashboard_core.report.content import (
    LEFT_TO_AUTHOR,
    MOST_COLUMNS_ON_A_PAGE,
    Block,
    Figure,
    Heading,
    Paragraph,
    Report,
    Table,
    unbroken,
)
from dashboard_core.report.images import Images
from dashboard_core.wording.export import printable

A4_MM, MARGIN_MM = (210, 297), 18
TEXT_MM, SIDEWAYS_MM = (side - 2 * MARGIN_MM for side in A4_MM)
# Points, then the space before and after.
STYLES = {
    "Normal": (10, 0, 6),
    "Title": (18, 0, 4),
    "Heading 1": (14, 16, 4),
    "Heading 2": (11.5, 12, 3),
    "Heading 3": (10, 10, 3),
    "List Bullet": (10, 0, 3),
    "Caption": (9.5, 10, 4),
    "Table Text": (8, 1.5, 1.5),
    "Table Note": (8, 3, 10),
    "Code": (7, 0, 6),
}
PADDING_MM, WIDEST_WORD_MM, NEARLY_MM = 1, 46, 14
BOLD = 1.15


def to_word(report: Report, images: Images) -> bytes:
    """A figure with no image keeps its caption, under a note that says so."""
    document = docx.Document()
    _set_up(document, report)
    if report.title:
        document.add_paragraph(printable(report.title), "Title")
        document.add_paragraph(printable(report.subtitle))
    for block, is_sideways in zip(report.blocks, _sideways(report.blocks), strict=True):
        if is_sideways != (document.sections[-1].orientation == WD_ORIENT.LANDSCAPE):
            _turn(document.add_section() if document.paragraphs else document.sections[0], is_sideways)
        match block:
            case Heading():
                document.add_heading(printable(block.text), block.level)
            case Paragraph():
                _paragraph(document, block)
            case Table():
                _table(document, block, SIDEWAYS_MM if is_sideways else TEXT_MM)
            case Figure():
                _figure(document, block, images.get(f"{block.file_name}.png"))
    if not (last := document.paragraphs[-1]).text:
        # Word needs a paragraph after a closing table, and one of full height can spill onto a page of its own.
        spacing = last.paragraph_format
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(0), Pt(0), Pt(1)
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def _set_up(document: Any, report: Report) -> None:
    properties, page = document.core_properties, document.sections[0]
    properties.title, properties.author, properties.comments = printable(report.title)[:255], "", ""
    _turn(page, is_sideways=False)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(MARGIN_MM)
    page.footer_distance = Mm(8)
    for name, (size, before, after) in STYLES.items():
        styles = document.styles
        style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        # The template's theme fonts would win over a named one.
        for inherited in style.element.xpath("w:rPr/w:rFonts | w:pPr/w:pBdr | w:pPr/w:contextualSpacing"):
            inherited.getparent().remove(inherited)
        style.font.name, style.font.size = "Courier New" if name == "Code" else "Arial", Pt(size)
        style.font.color.rgb, style.font.bold = RGBColor(0, 0, 0), name.startswith(("Title", "Heading"))
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1.1 if size > 9 else 1
    footer = page.footer.paragraphs[0]
    footer.style = "Table Text"
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    _child(footer._p, "fldSimple", instr="PAGE").append(OxmlElement("w:r"))


def _turn(page: Any, is_sideways: bool) -> None:
    page.orientation = WD_ORIENT.LANDSCAPE if is_sideways else WD_ORIENT.PORTRAIT
    page.page_width, page.page_height = map(Mm, sorted(A4_MM, reverse=is_sideways))


def _sideways(blocks: Sequence[Block]) -> list[bool]:
    """Which blocks go on a landscape page: tables too wide for an upright one, and their headings."""
    turned = [isinstance(block, Table) and _is_too_wide(block) for block in blocks]
    for place in reversed(range(len(blocks) - 1)):
        if isinstance(blocks[place], Heading):
            turned[place] = turned[place + 1]
    return turned


def _is_too_wide(block: Table) -> bool:
    """A few columns of words wrap well. Among many, they are left a word or two a line."""
    least, lacking = _needs(_lines(block, TEXT_MM))
    has_many = len(least) > MOST_COLUMNS_ON_A_PAGE
    return sum(least) + has_many * sum(lacking) > TEXT_MM + NEARLY_MM / 2


def _paragraph(document: Any, block: Paragraph) -> None:
    in_columns = block.style == "code" and block.is_narrow
    if in_columns:
        _columns(document, 3)
    style = {"bullet": "List Bullet", "warning": "List Bullet", "code": "Code"}.get(block.style)
    paragraph = document.add_paragraph(style=style)
    if lead := ". ".join(filter(None, ["Warning" * (block.style == "warning"), block.lead])):
        paragraph.add_run(f"{printable(lead)}. ").bold = True
    run = paragraph.add_run(printable(block.text))
    if block.style == "author":
        run.font.highlight_color = WD_COLOR_INDEX.YELLOW
    if in_columns:
        _columns(document, 1)


def _columns(document: Any, count: int) -> None:
    document.add_section(WD_SECTION.CONTINUOUS)._sectPr.find(qn("w:cols")).set(qn("w:num"), str(count))


def _caption(document: Any, label: str, words: str) -> Any:
    caption = document.add_paragraph(style="Caption")
    caption.add_run(f"{label}. ").bold = True
    caption.add_run(printable(words))
    return caption


def _table(document: Any, block: Table, room_mm: float) -> None:
    """Ruled above and below the header and at the foot, as journals set them."""
    _caption(document, block.label, block.title).paragraph_format.keep_with_next = True
    names = list(block.cells.columns)
    lines = _lines(block, room_mm)
    table, style = document.add_table(0, len(names)), document.styles["Table Text"].style_id
    table.autofit = False
    margins = OxmlElement("w:tblCellMar")
    table._tbl.tblPr.find(qn("w:tblLook")).addprevious(margins)
    for side in ("left", "right"):
        _child(margins, side, w=str(Mm(PADDING_MM).twips), type="dxa")
    for column, width in zip(table.columns, _widths(lines, room_mm), strict=True):
        column.width = Mm(width)
    for number, line in enumerate(lines):
        row, is_last = table.add_row(), number == len(lines) - 1
        for setting in ("cantSplit", "tblHeader")[: 1 + (number == 0)]:
            _child(row._tr.get_or_add_trPr(), setting)
        for cell, name, text in zip(row.cells, names, line, strict=True):
            paragraph = cell.paragraphs[0]
            # Setting a style by its name searches every style, for every cell.
            paragraph._p.style = style
            paragraph.paragraph_format.keep_with_next = block.is_short or number == 0 or is_last
            paragraph.add_run(text).bold = number == 0
            if number == 0 or is_last:
                borders = _child(cell._tc.get_or_add_tcPr(), "tcBorders")
                for side in ("top", "bottom")[number > 0 :]:
                    _child(borders, side, val="single", sz="6", color="000000")
            if number and text and name == LEFT_TO_AUTHOR:
                _child(cell._tc.get_or_add_tcPr(), "shd", val="clear", fill="FFF6CC")
    document.add_paragraph(printable(" ".join(block.notes)), "Table Note")


def _lines(block: Table, room_mm: float) -> list[list[str]]:
    """The header, then each row. If the intervals cannot all sit beside their estimates, they all go beneath."""
    columns = [[unbroken(printable(cell)) for cell in (name, *cells)] for name, cells in block.cells.items()]
    estimates = [column for column in columns if "CI)" in column[0]]
    unwrapped = [max(_heading_mm(title), *map(_mm, cells)) + 2 * PADDING_MM for title, *cells in columns]
    if sum(unwrapped) > room_mm + NEARLY_MM / 2:
        for column in estimates:
            column[1:] = [cell.replace(" (", "\n(") for cell in column[1:]]
    return [list(line) for line in zip(*columns, strict=True)]


def _needs(lines: list[list[str]]) -> tuple[list[float], list[float]]:
    """Each column's room for its longest word, and how much more would keep it from wrapping."""
    least, lacking = [], []
    for title, *cells in zip(*lines, strict=True):
        words = [_heading_mm(title), *(_mm(word) for cell in cells for word in cell.split(" "))]
        least.append(min(max(words), WIDEST_WORD_MM))
        lacking.append(max(max(map(_mm, cells)) - least[-1], 0))
    return [width + 2 * PADDING_MM for width in least], lacking


def _widths(lines: list[list[str]], room_mm: float) -> list[float]:
    """Each column first gets room for its longest word. Then the columns nearest to not wrapping get what they lack."""
    widths, lacking = _needs(lines)
    order = sorted(range(len(widths)), key=lacking.__getitem__)
    for place, column in enumerate(order):
        spare, wanted = max(room_mm - sum(widths), 0), sum(lacking[each] for each in order[place:])
        widths[column] += (
            lacking[column] if lacking[column] <= min(spare, NEARLY_MM) else lacking[column] * min(spare / wanted, 1)
        )
    return [room_mm * width / sum(widths) for width in widths]


def _heading_mm(title: str) -> float:
    """A heading wraps between its words."""
    return BOLD * max(map(_mm, title.split(" ")))


def _mm(text: str) -> float:
    """Roughly, and on the wide side, in case another font stands in for Arial."""
    if "\n" in text:
        return max(map(_mm, text.split("\n")))
    return sum(1.0 if each in " \u00a0.,:;()filjrt" else 2.7 if each in "%−<mwMW" else 1.85 for each in text)


def _figure(document: Any, block: Figure, image: bytes | None) -> None:
    paragraph = document.add_paragraph()
    paragraph.paragraph_format.keep_with_next = True
    if image:
        paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
        picture = paragraph.add_run().add_picture(io.BytesIO(image), Mm(TEXT_MM * block.shrink))
        picture._inline.docPr.set("descr", printable(block.title))
    else:
        note = "[This figure could not be drawn without Chrome, Edge or Chromium. It is in the HTML report.]"
        paragraph.add_run(note).font.highlight_color = WD_COLOR_INDEX.YELLOW
    caption = _caption(document, block.label, f"{block.title}. {block.reading}").paragraph_format
    caption.space_before, caption.space_after, caption.keep_together = Pt(0), Pt(12), True


def _child(parent: Any, tag: str, **attributes: str) -> Any:
    """For the few settings that python-docx has no name for."""
    child = OxmlElement(f"w:{tag}", {qn(f"w:{name}"): value for name, value in attributes.items()})
    parent.append(child)
    return child
