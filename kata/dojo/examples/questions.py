"""A question is what a test asks of the code, with holes where its inputs go."""

from collections.abc import Sequence
from enum import Enum, StrEnum, auto
from typing import Any, NamedTuple

from kata.dojo.core.verdict import Place

HOLE = "\0"

Slot = tuple[str, int | str]  # A function, and the position or the name of one of its arguments.


class Name(str):
    """An input that is a name in the test, such as PART_2, and no literal."""

    def __repr__(self) -> str:
        return str(self)


class Looks(Enum):
    """What a test makes of the answer."""

    AT_THE_VALUE = auto()
    AT_ITS_TRUTH = auto()
    FOR_A_LINK = auto()  # Between unlike things. Its absence may be a matter of wording.
    FOR_A_REFUSAL = auto()

    @property
    def is_yes_or_no(self) -> bool:
        return self in (Looks.AT_ITS_TRUTH, Looks.FOR_A_LINK)


class Form(NamedTuple):
    path: str  # Of the test file that it comes from.
    preamble: str  # All that the file imports and defines, but for its tests.
    template: str  # Any statements, and then an expression on the last line.
    looks: Looks
    slots: tuple[Slot, ...] = ()  # One for each hole.
    is_inner: bool = False  # It is a call that only the code itself has made.


class Question(NamedTuple):
    form: Form
    inputs: Sequence[Any] = ()
    is_odd: bool = False  # It has an input of a type that no test gave there.

    @property
    def text(self) -> str:
        """
        >>> form = Form("", "", f"solve({HOLE}, {HOLE})", Looks.AT_THE_VALUE)
        >>> Question(form, ["K", Name("UP")]).text
        "solve('K', UP)"
        """
        first, *rest = self.form.template.split(HOLE)
        return first + "".join(
            f"{each!r}{after}" for each, after in zip(self.inputs, rest, strict=True)
        )

    @property
    def wording(self) -> tuple[Form, str]:
        """Two questions with the same wording are one."""
        return self.form, self.text


class Got(StrEnum):
    VALUE = "value"
    REFUSAL = "refusal"  # The project's own code said `raise`.
    CRASH = "crash"  # Any other exception.
    EFFECT = "effect"  # It was stopped as it reached for a file, a program or the network.
    NONE = "none"  # It hung, died, ran out of memory, or gave what no test could write.


class Answer(NamedTuple):
    kind: str = Got.NONE
    text: str = ""  # The value, or the exception's class, as a test would write it.
    lens: str = "{}"  # What the test must do to the value first.
    message: str = ""
    reached: tuple[Place, ...] = ()  # The lines that it ran, of those that were aimed at.

    @property
    def is_raised(self) -> bool:
        return self.kind in (Got.REFUSAL, Got.CRASH)


class Claim(NamedTuple):
    """A question with its right answer, as the body of a test."""

    question: Question
    body: str
    is_a_crash: bool = False  # It pins an exception that the code did not raise on purpose.
