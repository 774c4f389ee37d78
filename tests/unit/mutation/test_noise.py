"""Which mutants are left alone by default, and which only look as if they should be."""

import pytest

from kata.dojo.mutation.generate import generate
from kata.dojo.mutation.target import Focus


def sorted_out(source, path="a.py", **focus):
    """The lines that the mutants put in, by the kind of noise that each is."""
    tree, found = {path: source}, {}
    for mutant in generate(path, source):
        noise = Focus(**focus).noise_in(mutant, tree)
        found.setdefault(noise, []).append("\n".join(mutant.hunk(tree).dedented.new))
    return found


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ('log = logging.getLogger("stock")', "logging"),
        ('self._logger.warning("short by %d", a - b)', "logging"),
        ('logging.getLogger(__name__).info("Done")', "logging"),
        ('if n > 3:\n    LOG.debug("many")', "logging"),
        ('raise ValueError("Not enough")', "the wording of messages"),
        ('raise Oops(f"{a + 1} is" + " odd")', "the wording of messages"),
        ('raise Oops("%d is odd" % (a + 1))', "the wording of messages"),
        ('raise Oops(_("odd: {}").format(a))', "the wording of messages"),
        ('def f():\n    text = "odd"\n    raise Oops(text)', "the wording of messages"),
        (
            "def f():\n    msg = a if b else c\n    raise Oops(_format_error(msg))",
            "the wording of messages",
        ),
        ('def format_error(n):\n    return ", ".join(n)', "the wording of messages"),
        ('assert a, "odd"', "the wording of messages"),
        ('Hook = hook | typing.Callable[["State"], bool]', "types"),
        ("@overload\ndef f(n=1): ...", "types"),
        ("@functools.lru_cache(maxsize=8)\ndef f(): ...", "caching"),
        ('__version__ = "1.0"', "metadata"),
    ],
)
def test_all_of_this_is_noise(source, kind):
    assert list(sorted_out(source + "\n")) == [kind]
    assert list(sorted_out(source + "\n", with_noise=True)) == [""]


@pytest.mark.parametrize(
    "source",
    ['catalog.info("a")', "x = math.log(2)", 'print("Done")', "Both = READ | WRITE", "f(x).save()"],
)
def test_none_of_this_is(source):
    assert list(sorted_out(source + "\n")) == [""]


@pytest.mark.parametrize(
    ("source", "judged", "left_alone"),
    [
        ('raise Http(404, "Gone")', 'raise Http(405, "Gone")', 'raise Http(404, "XXGoneXX")'),
        ('raise Bad("No", code="x")', 'raise Bad("No", code="X")', 'raise Bad(code="x")'),
        ('warnings.warn("Old", Old)', "pass", 'warnings.warn("OLD", Old)'),
        ('x = cast("A", n + 1)', 'x = cast("A", n - 1)', "x = cast(None, n + 1)"),
        (
            'class OddError:\n    def __init__(self):\n        super().__init__("odd")',
            "pass",
            'super().__init__("ODD")',
        ),
    ],
)
def test_what_goes_with_a_message_or_a_type_is_judged(source, judged, left_alone):
    found = sorted_out(source + "\n")
    assert judged in found.pop("")
    assert [left_alone in lines for lines in found.values()] == [True]


@pytest.mark.parametrize(
    ("path", "source", "kind"),
    [
        ("shop/migrations/0001_initial.py", "class Migration:\n    initial = True", "migrations"),
        ("alembic/versions/3f9c.py", "def upgrade():\n    op.add('a')", "migrations"),
        ("birds/migrations/routes.py", "def south():\n    return 1", ""),
        ("site/settings/live.py", "DEBUG = False\nPORT = 80", "settings"),
        ("site/settings.py", "def read(name):\n    return name + 's'", ""),
    ],
)
def test_a_whole_file_may_be_noise_unless_it_is_named(path, source, kind):
    assert list(sorted_out(source + "\n", path)) == [kind]
    assert list(sorted_out(source + "\n", path, paths=[path])) == [""]


def test_a_call_and_a_decorator_are_dropped():
    source = "class A:\n    # Why.\n    @audited  # So.\n    async def f(a):\n"
    source += "        await a.save(\n        )\n"
    dropped = {m.operator: m.text({"a.py": source}) for m in generate("a.py", source)}
    assert dropped["decorator.drop"] == source.replace("@audited", "")
    assert dropped["statement.drop"] == source.replace("await a.save(\n        )", "pass")


def test_the_shards_share_the_mutants_out_evenly():
    mutants = generate("a.py", "A = 1, 2, 3, 4, 5, 6, 7\n")
    shards = [Focus(shard=(part, 3)).share_of(mutants) for part in (1, 2, 3)]
    assert sorted(mutant for shard in shards for mutant in shard) == sorted(mutants)
    assert sorted(map(len, shards)) == [2, 3, 3]
