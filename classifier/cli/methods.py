"""The options that choose a method and its settings."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

from typer import Option

import classifier
import kbindex

if TYPE_CHECKING:
    from classifier import Method
    from kbindex import Cutoff


class MethodName(StrEnum):
    auto = "auto"
    jointmc = "jointmc"
    names = "names"
    rmgt = "rmgt"


Name = Annotated[MethodName, Option("--method", help="How to classify.")]
Encoder = Annotated[
    str | None,
    Option(metavar="MODEL", help="auto: fuse in a sentence encoder, by its Hugging Face name or folder."),
]
SourceLanguage = Annotated[
    str | None, Option(metavar="CODE", help="jointmc, names: use only names in this language.")
]
TargetLanguage = Annotated[
    str | None, Option(metavar="CODE", help="jointmc, names: classify only this language.")
]
Topics = Annotated[int | None, Option(min=1, help="jointmc: latent topics per language.  [default: 140]")]


def cutoff(count: int | None, score: float | None, fraction: float | None) -> "Cutoff | None":
    """None if the user set no limit."""
    if count is None and score is None and fraction is None:
        return None
    return kbindex.Cutoff(count, score or 0.0, fraction or 0.0)


def method(name: MethodName, **options: object) -> "Method":
    """The method with the options that the user gave. One that it does not have is an error, not ignored."""
    from dataclasses import fields, replace

    from kbindex.text.language import language_code

    default: classifier.Auto | classifier.RMGT | classifier.JointMC
    if name == MethodName.auto:
        default = classifier.Auto()
    elif name == MethodName.rmgt:
        default = classifier.RMGT()
    else:
        default = classifier.JointMC(glosses=name == MethodName.jointmc)
    given = {option: value for option, value in options.items() if value is not None}
    for option, value in given.items():
        if option not in {field.name for field in fields(default)}:
            flag = option.replace("_cutoff", "-*").replace("_", "-")
            raise kbindex.UserError(f"--{flag} does not apply to --method {name}; leave one of them out")
        if option.endswith(("_language", "anchor")):
            given[option] = language_code(str(value))
    return replace(default, **given)  # type: ignore[arg-type]
