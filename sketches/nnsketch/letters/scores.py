"""How well the net reads spoilt letters, measured a little on every frame."""

from dataclasses import dataclass
from time import perf_counter
from typing import Any

from nn_core.data import Array
from nn_core.experiments.letters.noise import trial
from nnsketch.player import Player

TRIALS, SAMPLES = 16, 400


@dataclass
class Score:
    moment: Any  # the run and step whose net was tried
    trials: int
    accuracy: float
    ceiling: float
    confusion: Array


class Scores:
    def __init__(self, player: Player) -> None:
        self.player = player
        self.by_amount: dict[int, Score] = {}  # the least fresh first
        self._run: Any = None

    def work(self, amounts: list[int], deadline: float) -> bool:
        """Add a trial for these amounts of noise in turn. True if there was any to add."""
        run, worked = self.player.run, False
        if run is not self._run:
            self._run, self.by_amount = run, {}
        while wanted := [amount for amount in self._order(amounts) if not self._is_full(amount)]:
            self._try(wanted[0])
            worked = True
            if perf_counter() > deadline - 0.003:
                break
        return worked

    def _order(self, amounts: list[int]) -> list[int]:
        new = [amount for amount in amounts if amount not in self.by_amount]
        return new + [amount for amount in self.by_amount if amount in amounts]

    def _is_full(self, amount: int) -> bool:
        score = self.by_amount.get(amount)
        return bool(score and score.moment == self.player.run.step and score.trials >= TRIALS)

    def _try(self, amount: int) -> None:
        run, old = self.player.run, self.by_amount.pop(amount, None)
        count = old.trials if old and old.moment == run.step else 0
        new = Score(
            run.step,
            count + 1,
            *trial(run.experiment, run.settings.noise_kind, amount, count, SAMPLES),
        )
        if old and count:
            new.accuracy = (count * old.accuracy + new.accuracy) / new.trials
            new.ceiling = (count * old.ceiling + new.ceiling) / new.trials
            new.confusion = new.confusion + old.confusion
        self.by_amount[amount] = new


def noise_words(kind: str, amount: int) -> str:
    return f"{amount} flipped pixel{'s' * (amount != 1)}" if kind == "flips" else f"{kind} {amount}"
