"""How well the net reads spoilt letters, measured a little on every frame."""

from time import perf_counter
from typing import Any, NamedTuple

from nn_core.data import Array
from nn_core.experiments.letters import Letters
from nn_core.experiments.letters.noise import trial
from nnsketch.sketch import Playback

TRIALS, SAMPLES = 16, 400
USUAL_NOISE = 3  # what is measured while the test noise is off


class Score(NamedTuple):
    amount: int
    step: int  # of the net that was tried
    trials: int
    accuracy: float
    ceiling: float
    confusion: Array


class Scores:
    def __init__(self, player: Playback[Letters]) -> None:
        self.player = player
        self._known: tuple[Any, dict[int, Score]] = (None, {})

    @property
    def by_amount(self) -> dict[int, Score]:
        """This run's scores, the least fresh first."""
        if self._known[0] is not self.player.run:
            self._known = self.player.run, {}
        return self._known[1]

    @property
    def amount(self) -> int:
        return self.player.run.settings.test_noise or USUAL_NOISE

    @property
    def current(self) -> Score | None:
        return self.by_amount.get(self.amount)

    def work(self, amounts: list[int], deadline: float) -> bool:
        """Add trials for these amounts of noise, in turn. True if there was any to add."""
        worked = False
        while amounts and (wanted := self._wanted(amounts)):
            self._try(wanted[0])
            worked = True
            # While it trains, more samples would be out of date by the next frame.
            if perf_counter() > deadline - 0.003 or (
                self.player.speed >= 0.1 and self.player.playing
            ):
                break
        return worked

    def _wanted(self, amounts: list[int]) -> list[int]:
        known, now = self.by_amount, (self.player.run.step, TRIALS)
        stale = [
            a for a, score in known.items() if a in amounts and (score.step, score.trials) != now
        ]
        return [amount for amount in amounts if amount not in known] + stale

    def _try(self, amount: int) -> None:
        run, old = self.player.run, self.by_amount.pop(amount, None)
        count = old.trials if old and old.step == run.step else 0
        result = trial(run.experiment, run.settings.noise_kind, amount, count, SAMPLES)
        accuracy, ceiling, confusion = result
        if old and count:
            accuracy = (count * old.accuracy + accuracy) / (count + 1)
            ceiling = (count * old.ceiling + ceiling) / (count + 1)
            confusion = confusion + old.confusion
        self.by_amount[amount] = Score(amount, run.step, count + 1, accuracy, ceiling, confusion)


def noise_words(kind: str, amount: int) -> str:
    return f"{amount} flipped pixel{'s' * (amount != 1)}" if kind == "flips" else f"{kind} {amount}"
