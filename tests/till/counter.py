from kata.till import receipt


def paper(basket, **options):
    """The lines of the receipt for this basket."""
    return receipt(basket, **options).splitlines()


def discounts(basket, **options):
    """The lines between the last item and the rule below it, as labels and amounts."""
    rest = paper(basket, **options)[3 + len(basket) :]
    return dict(line.rsplit(maxsplit=1) for line in rest[: rest.index("-" * 26)])
