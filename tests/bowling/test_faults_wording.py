from kata.bowling import read


def test_a_bad_word_is_told_what_could_stand_there():
    assert read("3X").reason == "expected 0 to 7, - or /, not 'X'"
    assert read("[11]").reason == "expected 0 to 10, - or X, not '11'"
