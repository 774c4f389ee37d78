from kata.dojo.steps.journal import syllabus
from kata.dojo.steps.model import About, Kata, Step


def teaching(name, *intros):
    steps = (Step(f"{name}/0{n}-step", f"Title {n}", text) for n, text in enumerate(intros, 1))
    return Kata(About(name, name.title(), "A summary."), {}, tuple(steps))


def test_a_reader_sees_the_ideas_in_one_last_line():
    step = Step("a/01-b", "B", "> Idea: folds\n>Idea: lazy streams \n\nWords.")
    assert step.opening == "Words.\n\n**Ideas:** folds; lazy streams"


def test_an_intro_without_ideas_is_read_as_written():
    assert Step("a/01-b", "B", "Words.\n\n> A quotation.").opening == "Words.\n\n> A quotation."


def test_an_idea_is_linked_to_the_step_where_it_first_appears():
    page = syllabus([teaching("a", "Words.", "> Idea: folds", "> Idea: folds")])
    assert page.endswith("|---|---|\n| folds | [`a/02-step`](a/02-step.md) Title 2 |\n")


def test_a_later_kata_points_back_to_an_idea_in_any_letter_case():
    page = syllabus([teaching("a", "> Idea: folds"), teaching("b", "> Idea: Folds")])
    assert page.endswith(
        "## 2. B\n\n`b`, 1 step. A summary.\n\nIt comes back to: [Folds](a/01-step.md).\n"
    )


def test_a_bar_in_an_idea_stays_in_its_cell():
    assert r"| `int \| None` | [" in syllabus([teaching("a", "> Idea: `int | None`")])
