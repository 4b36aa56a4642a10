"""What an exported MATLAB function may be called, and the file beside it."""

import re
from pathlib import Path

from learnerapp.common.errors import InputError

MAT_MARK = "learner_stamp"
"""The variable by which a function knows its own MAT file."""
_KEYWORDS = """break case catch classdef continue do else elseif end endfor endfunction endif endwhile for function
global if otherwise parfor persistent return spmd switch try until while"""
_CALLED = """abs all any bsxfun cell cellfun cellstr char class cos cumsum datenum double either eps error exp false
fieldnames fill_down find floor horzcat inf isa iscell ischar isempty isfield islogical ismatrix ismember ismissing
isnan isnumeric isreal isscalar isstruct load load_numbers log look_up max mfilename min nan native2unicode ndims not
num2cell numel pick_from posixtime read_column read_inputs regexp remainder_of reshape round seconds sign sin size
smallest_of sort sprintf sqrt sscanf str2double strcmp strcmpi strjoin strsplit strtrim sum tanh true unique
unpack_texts warning work_out zeros"""
_VARIABLES = "T learned response scores texts yfit"
RESERVED = frozenset(f"{_KEYWORDS} {_CALLED} {_VARIABLES}".split())
"""A file of such a name could not be called, or would hide a function that it calls."""


def numbers_file(path: Path) -> Path:
    return path.with_suffix(".mat")


def callable_file(path: Path) -> Path:
    """The nearest name by which MATLAB can call it."""
    name = path.stem
    if not re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII):
        name = "_".join(re.findall(r"[A-Za-z0-9]+", name))
    if not name[:1].isalpha() or name in RESERVED:
        name = f"model_{name}".rstrip("_")
    return path.with_name(f"{name[:63]}.m")


def check_function_file(path: Path) -> None:
    """Raises InputError if MATLAB could not call it, or if its numbers would replace the user's own MAT file."""
    from scipy.io import whosmat
    from scipy.io.matlab import MatReadError

    if (better := callable_file(path)).name != path.name:
        raise InputError(
            "bad-function-name",
            "MATLAB cannot call a function named {name}. Use Latin letters, digits and _, and none of MATLAB's own "
            "words, as in {example}.",
            name=path.name,
            example=better.name,
        )
    if not (numbers := numbers_file(path)).exists():
        return
    try:
        is_ours = any(name == MAT_MARK for name, *_rest in whosmat(str(numbers)))
    except (MatReadError, NotImplementedError, OSError, TypeError, ValueError, IndexError):
        is_ours = False
    if not is_ours:
        raise InputError(
            "replaces-mat",
            "The function's numbers would replace {name}, which holds other data. Choose another name.",
            name=numbers.name,
        )
