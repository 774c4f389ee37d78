from kata.poker import player, report


def test_a_report_gives_each_line_its_label_and_marks_the_winner():
    lines = [
        "K♣ 9♠ K♠ K♦ 9♦ 3♣ 6♦",
        "9♣ A♥ K♠ K♦ 9♦ 3♣ 6♦",
        "9♥ 5♠",
        "4♦ 2♦ K♠ K♦ 9♦ 3♣ 6♦",
    ]
    assert report([player(line) for line in lines]) == [
        "K♣ 9♠ K♠ K♦ 9♦ 3♣ 6♦ Full House (winner)",
        "9♣ A♥ K♠ K♦ 9♦ 3♣ 6♦ Two Pair",
        "9♥ 5♠",
        "4♦ 2♦ K♠ K♦ 9♦ 3♣ 6♦ Flush",
    ]


def test_a_report_trims_each_line():
    assert report([player("  9h,  5s \n")]) == ["9h,  5s"]
