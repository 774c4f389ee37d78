from kata.wild import hand


def test_a_grid_has_a_row_for_each_value_and_a_column_for_each_suit():
    rows = hand("2C 2S 5D AH AS").grid.rows
    assert [len(row) for row in rows] == [4] * 13


def test_each_card_marks_one_cell():
    rows = hand("2C 2S 5D AH AS").grid.rows
    assert rows[0] == (True, False, False, True)
    assert rows[3] == (False, True, False, False)
    assert rows[12] == (False, False, True, True)
    assert sum(map(sum, rows)) == 5


def test_a_grid_forgets_the_order_and_the_spelling():
    spellings = ["2C 2S 5D TH AS", "a♠ 10♥ 5♦ 2♠ 2♣", '["5D", "2S", "AS", "2C", "TH"]']
    assert len({hand(text).grid for text in spellings}) == 1
