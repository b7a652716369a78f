"""What lies over the picture for a while: help, dialogs, notices, read-outs and the pointer."""

from functools import partial
from typing import Any

from nnsketch import catalogue
from nnsketch.app.columns import ColumnChooser, draw_chooser
from nnsketch.app.controls import KEYS, Controls, key_name
from nnsketch.app.state import App
from nnsketch.dialog import Dialog
from nnsketch.draw.layout import Box
from nnsketch.draw.pen import Pen
from nnsketch.draw.theme import LIGHT, WHITE

MOST_OPTIONS = 13
SHADOW = 0x99101420


def draw_overlays(pen: Pen, box: Box, app: App, controls: Controls) -> None:
    theme = pen.theme
    if app.dialog or app.helping:
        pen.rect(box, SHADOW)
        pen.spots = [spot for spot in pen.spots if spot.key]
        stays = app.dialog and app.dialog.stays
        pen.spot(box, click=lambda x, y: None if stays else controls.press("Esc"))
        controls.view_spots = slice(0)
        if isinstance(chooser := app.dialog, ColumnChooser):
            height = min(box.h - 70, chooser.height + 50)
            sheet = Box.around(box.cx, box.cy, min(box.w - 24, 1080), height)
            inside = _sheet(pen, sheet, chooser.title, "Enter accepts, Esc closes")
            draw_chooser(pen, inside, chooser, app.submit)
        elif app.dialog:
            _draw_dialog(pen, box, app.dialog, app)
        else:
            _draw_help(pen, box, app, controls)
    elif (spot := controls.spot_at(*pen.pointer, "tip")) and spot.tip:
        _draw_tip(pen, box, spot.tip(*pen.pointer))
    if app.pointing and not app.dialog:
        pen.circle(*pen.pointer, 24, theme.card, outline=6)
        pen.circle(*pen.pointer, 24, theme.ink, outline=2.5)
    if app.notice:
        lines = pen.wrap(app.notice, box.w - 80)[:6]
        width, height = max(map(pen.width, lines)), len(lines) * (theme.small + 4)
        banner = Box(0, box.bottom - height - 10, box.w, height + 10)
        pen.rect(banner, LIGHT.bad if app.trouble else theme.bar)
        width = min(width, box.w - 40)
        pen.paragraph(app.notice, Box.around(banner.cx, banner.cy, width + 1, height), WHITE)
    if theme.name == "projector" and controls.echo:
        width = pen.width(controls.echo, 22) + 28
        cap = Box(box.right - 160 - width, 5, width, 36)
        pen.rect(cap, WHITE, 8)
        pen.rect(cap, LIGHT.ink, 8, outline=2)  # an enlarged card behind it is white too
        pen.text(controls.echo, cap.cx, cap.cy, LIGHT.ink, "centre", 22)


def _draw_tip(pen: Pen, box: Box, words: str) -> None:
    if not words:
        return
    lines = pen.wrap(words, 340)[:16]
    w, h = min(360, max(map(pen.width, lines))) + 21, len(lines) * (pen.theme.small + 4) + 12
    x, y = pen.pointer
    x = x + 18 if x + 22 + w < box.right else x - 14 - w
    tip = Box(x, y + 18 if y + 22 + h < box.bottom else y - 14 - h, w, h)
    pen.rect(tip, pen.theme.ink, 6)
    pen.paragraph(words, tip.trim(10, 6, 10, 6), pen.theme.card)


def _sheet(pen: Pen, box: Box, title: str, note: str) -> Box:
    pen.spot(box, click=lambda x, y: None)
    return pen.card(box, title, note).trim(4, 2, 4, 0)


def _draw_dialog(pen: Pen, box: Box, dialog: Dialog, app: App) -> None:
    theme, width = pen.theme, 600
    words, colour = (dialog.problem, theme.bad) if dialog.problem else (dialog.hint, theme.muted)
    note = min(5, len(pen.wrap(words, width - 36))) * (theme.small + 4)
    first = max(0, min(dialog.picked - MOST_OPTIONS // 2, len(dialog.shown) - MOST_OPTIONS))
    shown = dialog.shown[first : first + MOST_OPTIONS]
    sheet = Box(box.cx - width / 2, box.h / 2 - 270, width, 100 + note + 27 * len(shown))
    inside = _sheet(pen, sheet, dialog.title, "Enter accepts, Esc closes")
    pen.spot(sheet, scroll=dialog.pick)
    field, inside = inside.trim(
        top=pen.paragraph(words, inside._replace(h=note), colour) + 6
    ).cut_y(32, 8)
    pen.rect(field, theme.well, 6)
    typed = dialog.text
    while pen.width(typed, theme.body) > field.w - 90:
        typed = typed[1:]  # the end is where the typing is
    used = pen.text(typed, field.x + 10, field.cy, size=theme.body)
    pen.rect(Box(field.x + 11 + used, field.y + 7, 2, 18), theme.positive)
    pen.button("Enter", field.right - 5, field.cy, app.submit, align="right")

    def choose(index: int, x: float, y: float) -> Any:
        dialog.picked = index
        return app.submit()

    for index, option in enumerate(shown, first):
        row = Box(inside.x, inside.y + 27 * (index - first), inside.w, 27)
        if index == dialog.picked:
            pen.rect(row, theme.picked, 6)
        last = index == first + MOST_OPTIONS - 1 < len(dialog.shown) - 1
        used = pen.text(
            "↓ more" if last else option.note, row.right - 10, row.cy, theme.muted, "right"
        )
        pen.text(option.label, row.x + 10, row.cy, size=theme.body, room=row.w - used - 30)
        pen.spot(row, click=partial(choose, index))


def _draw_help(pen: Pen, box: Box, app: App, controls: Controls) -> None:
    theme = pen.theme
    inside = _sheet(pen, Box.around(box.cx, box.cy, 860, 470), "Keys", "click one to press it")
    table, note = inside.cut_y(-44)

    def press(key: str, shift: bool, x: float, y: float) -> None:
        app.helping = key == "?"
        app.pointing &= key != "Enter"  # or that key would only click this row again
        controls.press(key, shift)

    rows = -(-len(KEYS) // 2)
    cells = [cell for column in table.grid(2, gap=20) for cell in column.grid(1, rows)]
    for row, cell in zip(KEYS, cells, strict=False):
        x = cell.x
        caps = [(key, False) for key in row.keys[: len(catalogue.names())]]
        for key, shift in caps + [(key, True) for key in row.keys if key in ("z", "e", "g", "o")]:
            name = f"Shift {key_name(key)}" if shift else key_name(key)
            cap = Box(x, cell.cy - 12, max(26, pen.width(name) + 14), 24)
            pen.rect(cap, theme.well, 5)
            pen.text(name, cap.cx, cap.cy, align="centre")
            pen.spot(cap, click=partial(press, key, shift))
            x = cap.right + 4
        pen.text(row.meaning, cell.x + 128, cell.cy, size=theme.body)
    pen.paragraph(
        "A view's own keys are on its buttons. Click a weight to type it. On a map, click to add "
        "a point, click a point to relabel it, and right-click to remove it. Drag the timeline to "
        "rewind.",
        note, theme.muted,
    )  # fmt: skip
