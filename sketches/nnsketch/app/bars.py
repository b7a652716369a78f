"""The header's tabs, the status sentence, and the timeline with its key hints."""

from functools import partial
from math import inf
from typing import Any

from nnsketch import catalogue
from nnsketch.app.controls import perform
from nnsketch.app.player import FRAMES_A_SECOND, Player
from nnsketch.app.state import App
from nnsketch.draw.chart import describe
from nnsketch.draw.layout import Box
from nnsketch.draw.numbers import plain
from nnsketch.draw.pen import Pen
from nnsketch.draw.theme import LIGHT, WHITE

HINTS = (
    ("Space", "pause"), (",", "back"), (".", "forward"), ("r", "replay"), ("n", "new start"),
    ("z", "undo"), ("m", "enlarge"), ("p", "presets"), ("o", "open"), ("s", "save"),
    ("e", "export"), ("?", "all keys"),
)  # fmt: skip


def draw_header(pen: Pen, box: Box, app: App) -> None:
    theme, player = pen.theme, app.player
    roomy = box.w > 1150 or len(catalogue.names()) + len(player.tabs) < 9

    def tabs() -> None:
        pen.rect(box, theme.bar)
        x = 10.0
        if roomy:
            x = 34 + pen.text("nnsketch", 16, box.cy - 1, WHITE, size=20)
        for number, name in enumerate(catalogue.names(), 1):
            words = f"{number}  {catalogue.title_of(name):.12}"
            tab = Box(x, box.cy - 15, pen.width(words, theme.body) + 22, 30)
            if here := name == player.sketch.name:
                pen.rect(tab, WHITE, 15)
            pen.text(
                words, tab.cx, box.cy, LIGHT.ink if here else theme.on_bar, "centre", theme.body
            )
            pen.spot(tab, click=partial(lambda name, x, y: app.switch(name), name))
            x = tab.right + 2
        x += 18 + pen.text("Tab", x + 14, box.cy, LIGHT.faint)
        for view in player.tabs:
            words, here = view.tab_words, view is player.tab
            tab = Box(x, box.y, pen.width(words, theme.body) + 18, box.h)
            pen.text(words, tab.cx, box.cy, WHITE if here else theme.on_bar, "centre", theme.body)
            if here:
                pen.rect(Box(x + 9, box.cy + 13, tab.w - 18, 2), WHITE)
            pen.spot(tab, click=partial(lambda name, x, y: player.show(name), view.name))
            x = tab.right

    pen.cached("header", (player.view, player.run), box, tabs)
    count = _count(player) if roomy else _count(player).replace("generation", "gen.")
    pen.text(count, box.right - 16, box.cy, WHITE, "right", theme.body)


def _count(player: Player) -> str:
    return f"{player.run.experiment.step_name} {player.clock.step:,}"


def draw_strip(pen: Pen, box: Box, app: App) -> None:
    """All that stays beside an enlarged card: the sentence, the step, and the way back."""
    status, corner = box.cut_x(-130, gap=6)
    upper, lower = corner.grid(1, 2)
    draw_status(pen, status, app, pen.theme.small)
    pen.text(_count(app.player), upper.cx, upper.cy, align="centre", room=upper.w)
    pen.text("Esc returns", lower.cx, lower.cy, pen.theme.muted, "centre")
    pen.spot(corner, click=lambda x, y: app.enlarge())


def draw_status(pen: Pen, box: Box, app: App, size: int = 0) -> None:
    theme, size, status = pen.theme, size or pen.theme.body, app.player.status()
    mood, sentence = status.mood, status.sentence
    has_advice = bool(status.remedy and status.remedy.can_be_followed)

    pen.card(box)
    colours = {"learning": theme.positive, "solved": theme.good, "trouble": theme.bad}
    x, y = box.x + 23, box.cy
    pen.circle(x, y, 22, colours[mood])
    if mood == "solved":
        pen.tick(x, y, theme.card)
    elif mood == "trouble":
        pen.lines([(x, y - 6, x, y + 2), (x, y + 4, x, y + 6.5)], theme.card, 2.4)
    else:
        pen.path([(x - 2, y - 5), (x + 3, y), (x - 2, y + 5)], theme.card, 2.2)
    room = box.trim(left=44, right=12)
    if has_advice:
        room = room.trim(
            right=8 + pen.button("do it", room.right, y, app.follow_advice, "u", "right")
        )
    lines = min(2, len(pen.wrap(sentence, room.w, size)))
    height = lines * (size + 4)
    pen.paragraph(sentence, Box(room.x, y - height / 2, room.w, height), size=size)


def draw_footer(pen: Pen, box: Box, app: App) -> None:
    theme, player = pen.theme, app.player
    upper, hints = box.cut_y(32, gap=0)
    button, upper = upper.cut_x(36, gap=16)
    track, speed = upper.cut_x(-226, gap=18)

    def key(name: str) -> Any:
        return lambda *_: perform(app, name)

    def fixtures() -> None:
        pen.rect(button, theme.ink, 8)
        x, y = button.cx, button.cy
        if player.playing:
            pen.lines([(x - 4, y - 7, x - 4, y + 7), (x + 4, y - 7, x + 4, y + 7)], theme.card, 4.5)
        else:
            pen.path([(x - 5, y - 8), (x + 8, y), (x - 5, y + 8)], theme.card)
        pen.spot(button, click=key("Space"))
        pen.button("−", speed.x, y, key("-"))
        pen.button("+", speed.right, y, key("+"), align="right")
        pen.text(pace, speed.cx, y, align="centre", room=speed.w - 50)
        labels = [
            (name, "go on" if name == "Space" and not player.playing else does)
            for name, does in HINTS
        ]
        widths = [pen.width(f"{name.capitalize()} {does}") + 22 for name, does in labels]
        x = hints.cx - sum(widths) / 2
        for (name, does), width in zip(labels, widths, strict=True):
            used = pen.text(name.capitalize(), x + 10, hints.cy)
            pen.text(does, x + 15 + used, hints.cy, theme.muted)
            pen.spot(Box(x, hints.y, width, hints.h), click=key(name))
            x += width

    pace = "resting: Space goes on" if player.resting else _pace(player)
    pen.cached("footer", (player, player.playing, pace), box, fixtures)
    _draw_timeline(pen, track, player)


def _pace(player: Player) -> str:
    speed, unit = player.speed, player.run.experiment.step_name
    if speed == inf:
        return "flat out"
    if speed >= 1:
        return f"{plain(speed)} {unit}{'s' * (speed > 1)} / frame"
    rate = speed * FRAMES_A_SECOND
    return f"{plain(rate)} {unit}s / s" if rate > 1.01 else f"1 {unit} / {plain(1 / rate)} s"


def _draw_timeline(pen: Pen, box: Box, player: Player) -> None:
    clock, theme = player.clock, pen.theme
    end = max(clock.end, 1)
    edits = player.run.edits if clock is player.run else ()
    here = min(1, player.destination / end) * box.w
    pen.rect(Box(box.x, box.cy - 2, box.w, 5), theme.faint)
    pen.rect(Box(box.x, box.cy - 2, here, 5), theme.positive)
    for x in sorted({round(box.x + edit.step / end * box.w) for edit in edits})[-40:]:
        pen.path([(x - 4, box.cy - 13), (x + 4, box.cy - 13), (x, box.cy - 5)], theme.ink)
    pen.circle(box.x + here, box.cy + 0.5, 16, theme.positive)

    def step_at(x: float) -> int:
        return round(min(max((x - box.x) / box.w, 0), 1) * clock.end)

    def tip(x: float, y: float) -> str:
        near = [describe(edit) for edit in edits if abs(edit.step - step_at(x)) < 6 * end / box.w]
        return "\n".join([f"{player.run.experiment.step_name} {step_at(x):,}", *near[:4]])

    pen.spot(box.trim(-8, 0, -8, 0), drag=lambda x, y: player.seek(step_at(x)), tip=tip)
