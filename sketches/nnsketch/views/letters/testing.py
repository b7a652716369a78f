"""How the net reads what it has not learnt from: a test set, or letters spoilt by noise."""

import numpy as np

from nn_core.activations import softmax
from nn_core.experiments.letters import Letters, noise
from nn_core.experiments.letters.noise import Trial, noise_words
from nnsketch.draw.chart import Curve, chart
from nnsketch.draw.confusion import draw_confusion
from nnsketch.draw.layout import Box
from nnsketch.draw.pen import Pen
from nnsketch.sketch import Playback
from nnsketch.views.letters.examples import example_spot
from nnsketch.views.letters.grids import ink, spelt
from nnsketch.views.letters.view import LettersView

MOST_NOISE = 10  # that the curve goes up to, unless the test noise is higher


class TestView(LettersView):
    name = "test"

    def __init__(self, player: Playback[Letters]) -> None:
        super().__init__(player)
        # For each amount of noise, the least fresh first: the run and step, then two accuracies.
        self.curve: dict[int, tuple[object, float, float]] = {}

    def work(self, deadline: float) -> bool:
        """One point of the curve a frame, or all of them for a picture."""
        amounts = range(max(MOST_NOISE, self.run.settings.test_noise) + 1)
        self.curve = {amount: point for amount, point in self.curve.items() if amount in amounts}
        stale = [amount for amount in amounts if amount not in self.curve]
        stale += [a for a, point in self.curve.items() if point[0] != (self.run, self.run.step)]
        for amount in stale if deadline == np.inf else stale[:1]:
            self.try_noise(amount)
        return bool(stale)

    def try_noise(self, amount: int) -> Trial:
        result = noise.trial(self.run.experiment, self.run.settings.noise_kind, amount)
        self.curve.pop(amount, None)
        self.curve[amount] = (self.run, self.run.step), result.accuracy, result.ceiling
        return result

    def draw(self, pen: Pen, box: Box) -> None:
        letters, settings = self.run.experiment, self.run.settings
        amount = noise.usual_amount(letters)
        result = self.try_noise(amount)
        wall, side = box.cut_x(0.56 * box.w)
        confusion, curve = side.cut_y(0.56 * side.h)
        what = "test examples" if letters.alphabet.test else "copies"
        under = f" with {noise_words(settings.noise_kind, amount)}" * bool(amount)
        self.draw_wall(pen, wall, result, f"{what}{under}")

        inside = pen.card(confusion, "Confusion", f"{what}{under}", what)
        names = [spelt(label) for label in letters.labels]
        counts = result.confusion if settings.spells_bits else result.confusion[:, :-1]
        if not pen.hidden:
            draw_confusion(pen, inside, counts, names, [*names, "?"][: counts.shape[1]])

        inside = pen.card(curve, "Read rightly", f"{result.accuracy:.1%}{under}", name="noise")
        amounts = np.array(sorted(self.curve))
        nets, nearest = np.transpose([self.curve[amount][1:] for amount in amounts])
        other = "nearest example" if letters.alphabet.test else "nearest letter"
        curves = [
            Curve(other, amounts, nearest, pen.theme.faint, 4),
            Curve("net", amounts, nets, pen.theme.positive),
        ]
        chart(pen, inside, settings.noise_kind, curves, shares=True, x_end=MOST_NOISE)

    def draw_wall(self, pen: Pen, box: Box, result: Trial, what: str) -> None:
        """The misreadings that the net is surest of."""
        letters, theme, (pixels, truth) = self.run.experiment, pen.theme, result.shown
        wrong = np.flatnonzero(result.readings != truth)
        count = f"{len(wrong):,} of {len(truth):,}"
        inside = pen.card(
            box,
            "Worst misreadings",
            f"{count} {what}",
            count,
            name="mistakes",
            hint="click to open",
        )
        if pen.hidden:
            return
        if not len(wrong):
            pen.text("It misreads none of them.", inside.cx, inside.cy, theme.good, "centre", 22)
            return
        if letters.settings.spells_bits:
            margins = (result.sums[wrong] * letters.targets[truth[wrong]]).min(axis=1)
        else:
            margins = softmax(result.sums[wrong])[np.arange(len(wrong)), truth[wrong]]
        height, width = letters.grid
        across = max(3, int(inside.w // 78))
        down = max(1, round(inside.h / (inside.w / across * 0.85 * height / width + 26)))
        worst = wrong[np.argsort(margins, kind="stable")[: across * down]]
        tiles = inside.grid(across, down, gap=6)[: len(worst)]
        for row, tile in zip(worst, tiles, strict=True):
            picture, caption = tile.cut_y(-18, gap=1)
            pen.image(ink(pen, pixels[row]), picture.fit(width / height))
            index = result.readings[row]
            reading = spelt(letters.labels[index]) if index >= 0 else "?"
            words = f"{spelt(letters.labels[truth[row]])} as {reading}"
            pen.text(words, caption.cx, caption.cy, align="centre", room=caption.w + 4)
        example_spot(pen, inside, self.player, tiles, pixels[worst], truth[worst])
