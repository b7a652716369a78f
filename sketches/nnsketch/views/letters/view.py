"""What the views of one net share."""

from nn_core.experiments.letters import Letters
from nnsketch.sketch import View


class LettersView(View[Letters]):
    def finished(self) -> bool:
        return super().finished() or self.run.experiment.has_finished
