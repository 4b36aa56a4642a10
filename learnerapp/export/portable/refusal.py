"""Saying what stands in the way of an export."""

from learnerapp.common.errors import InputError
from learnerapp.common.messages import message


def refusal(label: str) -> InputError:
    """For a kind of model or step that has no graph."""
    return InputError(
        "not-exportable",
        "“{part}” cannot be written as ONNX or MATLAB. Save the model as a .lmodel file instead.",
        part=message("label", label),
    )


def refusal_of_step(step: str, part: str) -> InputError:
    return InputError(
        "step-not-exportable",
        "The step “{step}” cannot be written as ONNX or MATLAB, because “{part}” works on the characters of a text. "
        "Save the table after its steps and train on that file, or leave the column out.",
        step=step,
        part=part,
    )


def too_large() -> InputError:
    return InputError(
        "export-too-large", "The model would take over 2 GB, which this format cannot hold. Save it as a .lmodel file."
    )
