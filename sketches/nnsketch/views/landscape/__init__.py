"""The error surface, which the perceptron and XOR share."""
