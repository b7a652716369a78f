"""Why a net is not solved yet, and what to try."""

from typing import TYPE_CHECKING

from nn_core.experiment import Diagnosis, Earlier

if TYPE_CHECKING:
    from nn_core.experiments.xor.experiment import Xor


class Symptoms:
    def __init__(self, xor: "Xor", earlier: Earlier) -> None:
        self.measures = xor.measure()

    def causes(self) -> list[str]:
        return ["solved" if done else "learning" for done in self.measures["solved"]]


def describe(symptoms: Symptoms) -> Diagnosis:
    error = symptoms.measures["error"][0]
    if symptoms.measures["solved"][0]:
        return Diagnosis("solved", f"Solved: the error is {error:.3g}.")
    return Diagnosis("learning", f"Learning: the error is {error:.3g}.")
