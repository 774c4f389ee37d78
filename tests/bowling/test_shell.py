from kata.bowling import report, run, sheet


def outcome(lines):
    shown, complaints = [], []
    status = run(lines, show=shown.append, complain=complaints.append)
    return status, shown, complaints


def test_a_good_evening_is_shown():
    assert outcome(["X 7/", "9-"]) == (0, [{1: sheet("X 7/"), 2: sheet("9-")}], [])


def test_one_bad_game_holds_back_every_sheet():
    lines = ["65", "X 7/", "Q"]
    assert outcome(lines) == (2, [], list(report(lines).complaints))
