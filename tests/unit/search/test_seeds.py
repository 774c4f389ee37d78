from kata.dojo.search.seeds import LONGEST_INPUT, MOST_LONG_CALLS, captures

LONG = "x" * LONGEST_INPUT


def calls(callee, text, is_inner=True):
    where = {"path": "test_it.py", "is_a_doctest": False, "imports": [], "is_inner": is_inner}
    made = (f"Board({text!r}).{callee}({number})" for number in range(50))
    return [where | {"function": f"Board.{callee}", "calls": [call]} for call in made]


def test_only_a_few_of_the_codes_long_calls_of_each_function_are_captured():
    notes = [*calls("fold", LONG), *calls("walk", LONG)]
    assert len(captures(notes, {})) == 2 * MOST_LONG_CALLS


def test_every_short_call_is_captured_and_so_is_every_call_by_a_test():
    notes = [*calls("fold", "short"), *calls("fold", LONG, is_inner=False)]
    assert len(captures(notes, {})) == len(notes)
