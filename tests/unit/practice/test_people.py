import pytest

from kata.dojo.core.errors import UsageError
from kata.dojo.practice.state import distinct, find, lookup, person


def test_a_person_answers_to_name_mail_both_or_a_first_name_of_their_own():
    ada, one, two = people = [person("Ada King <a@x>"), person("Bo One"), person("Bo Two")]
    names = ("ada", "A@X", "Ada King <a@x>", "Bo One", "Bo Two", "Bo")
    assert [lookup(people, name) for name in names] == [ada, ada, ada, one, two, None]


def test_a_made_up_address_has_no_dot_at_either_end():
    assert person("(Bo) Jr.").mail == "bo.jr@kata-dojo.invalid"


@pytest.mark.parametrize("text", ["", "<a@x>", "Ada <", "Ada\nKata-Move: x", "..."])
def test_what_is_no_person_is_refused(text):
    with pytest.raises(UsageError, match="is not a person"):
        person(text)


def test_two_people_may_not_share_a_name():
    with pytest.raises(UsageError, match="two people are called Bo"):
        distinct([person("Ada"), person("Bo <a@x>"), person("BO <b@x>")])


def test_an_unknown_name_is_offered_the_nearest():
    with pytest.raises(UsageError, match=r"no person 'Adda'\. Nearest: Ada$"):
        find([person("Ada"), person("Bo")], "Adda")


@pytest.mark.parametrize("typed", ["Zoe\u0308 Li", "Zoë\u00a0Li", "zoe\u0308"])
def test_a_name_is_the_same_however_its_accents_and_spaces_are_typed(typed):
    assert lookup([zoe := person("Zoë Li")], typed) == zoe
