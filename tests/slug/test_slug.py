from kata.slug import slug


def test_a_title_goes_into_lower_case():
    assert slug("Hello") == "hello"


def test_another_title_has_another_slug():
    assert slug("Goodbye") == "goodbye"


def test_hyphens_join_the_words():
    assert slug("Hello brave world") == "hello-brave-world"


def test_only_the_words_are_kept():
    assert slug("  Hello,   world! ") == "hello-world"


def test_no_words_make_an_empty_slug():
    assert slug("?!") == ""


def test_an_apostrophe_does_not_split_a_word():
    assert slug("Don't panic") == "dont-panic"


def test_letters_lose_their_accents():
    assert slug("Crème brûlée") == "creme-brulee"


def test_digits_are_kept():
    assert slug("Top 10 tips") == "top-10-tips"
