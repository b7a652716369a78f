"""The constants, and above them the lesson that a preset brings."""

from functools import partial
from typing import Any

from nn_core.runs import homework
from nn_core.runs.lesson import Lesson
from nnsketch.app.constants import ask_value, set_value
from nnsketch.app.player import Player
from nnsketch.app.state import App
from nnsketch.draw.layout import Box
from nnsketch.draw.pen import Pen, saying
from nnsketch.widgets import Widget

SLIDER_ROW, PLAIN_ROW, HEADING_ROW = 42, 28, 28


def draw_panel(pen: Pen, box: Box, app: App) -> None:
    player = app.player
    lesson, begun = player.run.lesson, not player.waiting
    if lesson and lesson.goal:
        box = _draw_goal(pen, box, player, lesson)

    def draw() -> None:
        rest = _draw_lesson(pen, box, lesson, begun) if lesson else box
        _draw_constants(pen, rest, app)

    pen.cached("panel", (player, player.run.settings, app.widget.label, lesson, begun), box, draw)


def _draw_goal(pen: Pen, box: Box, player: Player, lesson: Lesson) -> Box:
    """At the foot, and of one size, so that no slider moves. Returns the room that is left."""
    theme, leading = pen.theme, pen.theme.small + 4
    verdict = player.goal_status.say(player.run, lesson, player.playing)
    aim = homework.wording(player.run)
    outcome = homework.announced(verdict)
    height = min(4, len(pen.wrap(aim, box.w - 28))) * leading
    rest, card = box.cut_y(-(height + 3 * leading + 26))

    def draw() -> None:
        upper, lower = pen.card(card).cut_y(height, gap=5)
        pen.paragraph(aim, upper)
        colours = {"learning": theme.muted, "solved": theme.good, "trouble": theme.bad}
        pen.paragraph(outcome, lower, colours[verdict.mood])
        pen.spot(card, tip=saying(f"{aim}\n{outcome}"))

    pen.cached("goal", (aim, outcome), card, draw)
    return rest


def _draw_lesson(pen: Pen, box: Box, lesson: Lesson, begun: bool) -> Box:
    """What to watch for would spoil the question, so it waits. Returns the room that is left."""
    theme = pen.theme
    parts = [
        (words, colour, size)
        for words, colour, size in (
            (lesson.title, theme.positive, theme.body),
            (lesson.question * begun, theme.ink, theme.small),
            (
                lesson.watch
                if begun
                else "Predict the answer to the question above, then press Space.",
                theme.muted,
                theme.small,
            ),
        )
        if words
    ]
    heights = [len(pen.wrap(words, box.w - 28, size)) * (size + 4) + 6 for words, _, size in parts]
    card, rest = box.cut_y(min(sum(heights) + 14, box.h - 116))
    inside = pen.card(card).trim(bottom=-6)
    for words, colour, size in parts:
        if inside.h >= size + 4:
            inside = inside.trim(top=pen.paragraph(words, inside, colour, size) + 6)
    pen.spot(card, tip=lambda x, y: "\n".join(words for words, _, _ in parts))
    return rest


def _draw_constants(pen: Pen, box: Box, app: App) -> None:
    """Where there are many, only the top group and that of the picked constant are open."""
    theme, picked = pen.theme, app.widget
    inside = pen.card(box, "Constants", "↑↓ pick  ←→ change", "↑↓ ←→").trim(bottom=-6)
    pen.spot(box, scroll=app.pick)
    few = len(app.widgets) <= 10 and sum(map(_height, app.widgets)) < inside.h
    few |= bool(app.player.run.lesson and app.player.run.lesson.show)
    rows: list[tuple[float, Widget, bool]] = []  # height, constant, and whether it is a heading
    for index, widget in enumerate(app.widgets):
        group = None if few or widget.about.group == "Start" else widget.about.group
        if group and (index == 0 or app.widgets[index - 1].about.group != group):
            rows.append((HEADING_ROW, widget, True))
        if not group or group == picked.about.group:
            rows.append((_height(widget), widget, False))

    # Scroll just far enough to show the picked row, and the one after it if there is room.
    place = next(
        i for i, (_, widget, heading) in enumerate(rows) if widget is picked and not heading
    )
    if sum(height for height, _, _ in rows) > inside.h:
        inside = inside.trim(bottom=14)
    first = 0
    while first < place and sum(row[0] for row in rows[first : place + 2]) > inside.h:
        first += 1
    y, last = inside.y, first
    for height, widget, heading in rows[first:]:
        if y + height > inside.bottom and last > first:
            break
        row = Box(inside.x, y, inside.w, height)
        if heading:
            _draw_heading(pen, row, widget, app)
        else:
            _draw_widget(pen, row, widget, app)
        y, last = y + height, last + 1
    if first or last < len(rows):
        more = "↓ more" if last < len(rows) else "↑ more"
        pen.text(more, inside.cx, box.bottom - 12, theme.muted, "centre")
        beyond = rows[last if last < len(rows) else first - 1][1]
        pen.spot(box.cut_y(-22)[1], click=partial(_pick, app, beyond))
    else:
        about = f"{picked.meaning if len(picked.meaning) < 100 else ''} "
        about += "It changes mid-run." if picked.about.live else "A change starts the run again."
        height = len(pen.wrap(about.strip(), inside.w)) * (theme.small + 4)
        if height < inside.bottom - y - 8:
            pen.paragraph(about.strip(), inside.trim(top=inside.h - height - 6), theme.muted)


def _height(widget: Widget) -> int:
    return PLAIN_ROW if widget.fraction is None else SLIDER_ROW


def _pick(app: App, widget: Widget, *_: float) -> None:
    app.player.picked = widget.label


def _draw_heading(pen: Pen, row: Box, widget: Widget, app: App) -> None:
    theme, x, y = pen.theme, row.right - 5, row.cy + 1
    pen.rect(Box(row.x, row.y + 1, row.w, 1), theme.rule)
    used = pen.text(widget.about.group or "", row.x, y, theme.muted)
    if widget.about.group == app.widget.about.group:
        pen.path([(x - 4, y - 2), (x, y + 2), (x + 4, y - 2)], theme.muted, 1.5)
    else:
        pen.path([(x - 2, y - 4), (x + 2, y), (x - 2, y + 4)], theme.muted, 1.5)
        if widget.choices:  # a glimpse of what is inside: the choice that was declared first
            group = (each for each in app.widgets if each.about.group == widget.about.group)
            texts = {each.name: each.text for each in group if each.choices}
            glimpse = next(texts[name] for name in vars(app.player.run.settings) if name in texts)
            pen.text(glimpse, x - 12, y, theme.muted, "right", room=row.w - used - 30)
    pen.spot(row, click=partial(_pick, app, widget))


def _draw_widget(pen: Pen, row: Box, widget: Widget, app: App) -> None:
    theme, picked = pen.theme, widget is app.widget
    if picked:
        pen.rect(row.trim(-8, 1, -8, 1), theme.picked, 6)
    used = pen.text(widget.label, row.x, row.y + 14, room=row.w - 40)
    colour = theme.positive if picked else theme.ink
    width = pen.text(widget.text, row.right, row.y + 14, colour, "right", room=row.w - used - 8)

    def ask(x: float, y: float) -> Any:
        _pick(app, widget)
        return ask_value(app)

    def slide(x: float, y: float) -> Any:
        _pick(app, widget)
        return set_value(app, app.widget, app.widget.at(min(max((x - row.x - 5) / track.w, 0), 1)))

    pen.spot(
        row,
        click=partial(_pick, app, widget),
        tip=lambda x, y: widget.meaning if y < row.y + 24 else "",
    )
    pen.spot(Box(row.right - width - 16, row.y, width + 24, 24), click=ask)
    if widget.fraction is not None:
        track = Box(row.x + 5, row.y + 29, row.w - 10, 4)
        colour = theme.positive if picked else theme.muted
        pen.rect(track, theme.rule, 2)
        pen.rect(track._replace(w=track.w * widget.fraction), colour, 2)
        pen.circle(track.x + track.w * widget.fraction, track.cy, 12, colour)
        pen.spot(track.trim(-10, -8, -10, -8), drag=slide)
