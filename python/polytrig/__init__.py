"""Approximate trigonometry with a checked error: Fourier sums, minimax fits, generated headers."""

from polytrig._errors import CheckFailed, InputError
from polytrig._fourier_sum import Choice, FourierSum
from polytrig._program import Fit, GeneratedHeader, fit, generate

__all__ = [
    "CheckFailed",
    "Choice",
    "Fit",
    "FourierSum",
    "GeneratedHeader",
    "InputError",
    "fit",
    "generate",
]
